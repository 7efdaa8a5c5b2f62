import { useRef, type ReactNode } from 'react';
import { apiUrl, useApi, type Consumer, type Menu, type Store } from '../../api/index.ts';
import { signIn } from '../../session/sign-in-and-out.ts';
import { Button, Empty, Loaded, unitsIn } from '../../ui/index.ts';
import { jumpTo } from '../../ui/jump-to.ts';
import { useLines } from '../basket/basket.ts';
import { BasketLines } from '../checkout/basket-lines.tsx';
import { Checkout } from '../checkout/checkout.tsx';
import { useMyOrders } from '../checkout/my-orders.ts';
import { Dishes } from '../menu/dishes.tsx';
import { StoreFacts } from './store-facts.tsx';

const WHY_NO_ORDERS: Record<Store['standing'], string> = {
  active: 'This store is closed now, so it takes no orders.',
  pending: 'This store takes no orders yet.',
  suspended: 'This store takes no orders at present. Orders that it already has are not affected.',
};

interface Shopping {
  store: Store;
  menu: Menu;
  /** A visitor has none. */
  consumer?: Consumer;
}

function CustomersBasket(props: Required<Shopping>): ReactNode {
  const { data, ...query } = useMyOrders(props.consumer.id);
  return data ? <Checkout {...props} orders={data} /> : <Loaded query={{ ...query, data }}>{() => null}</Loaded>;
}

function VisitorsBasket({ store, menu }: Shopping): ReactNode {
  return (
    <>
      <BasketLines storeId={store.id} menu={menu} />
      <p className="muted">Your basket is kept. You will see its exact total before you pay.</p>
      <Button kind="primary" onClick={signIn}>
        Sign in to order
      </Button>
    </>
  );
}

function MenuAndBasket({ store, menu, consumer }: Shopping): ReactNode {
  const units = unitsIn(useLines(store.id));
  const basket = useRef<HTMLElement>(null);
  if (menu.items.length === 0) return <Empty>This store has nothing on its menu yet.</Empty>;
  return (
    <div className="split">
      <div className="menu-column">
        {units > 0 && (
          <Button className="primary to-basket" onClick={() => jumpTo(basket.current)}>
            Go to basket ({units})
          </Button>
        )}
        <Dishes storeId={store.id} menu={menu} />
      </div>
      <section ref={basket} tabIndex={-1} className="card stack" aria-label="Basket">
        <h2>Basket</h2>
        {units === 0 && <Empty>Add something from the menu.</Empty>}
        {units > 0 && consumer && <CustomersBasket store={store} menu={menu} consumer={consumer} />}
        {units > 0 && !consumer && <VisitorsBasket store={store} menu={menu} />}
      </section>
    </div>
  );
}

export function StorePage({ id, consumer }: { id: string; consumer?: Consumer }): ReactNode {
  const profile = useApi(apiUrl('/api/stores/{id}', { id }), { everyMs: 10_000 });
  const menu = useApi(apiUrl('/api/stores/{id}/menu', { id }), { everyMs: 10_000 });
  return (
    <Loaded query={profile}>
      {(store) => (
        <>
          <h1>{store.name}</h1>
          {!store.openNow && <p className="note warn">{WHY_NO_ORDERS[store.standing]}</p>}
          <StoreFacts store={store} />
          <Loaded query={menu}>{(it) => <MenuAndBasket store={store} menu={it} consumer={consumer} />}</Loaded>
        </>
      )}
    </Loaded>
  );
}
