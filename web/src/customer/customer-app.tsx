import './customer.css';
import type { ReactNode } from 'react';
import { Link, Route, Switch } from 'wouter';
import { apiUrl, useOptional, type Consumer } from '../api/index.ts';
import { idIn, Loaded, Tabs } from '../ui/index.ts';
import { Account, Welcome } from './account.tsx';
import { useBasketBackIfRejected } from './checkout/last-checkout.ts';
import { useMyOrders } from './checkout/my-orders.ts';
import { Orders } from './orders/orders.tsx';
import { StorePage } from './stores/store-page.tsx';
import { Stores } from './stores/stores.tsx';

function Pages({ consumer }: { consumer: Consumer }): ReactNode {
  const isPlacing = useMyOrders(consumer.id).data?.some(({ stage }) => stage === 'placing') ?? false;
  useBasketBackIfRejected(useMyOrders(consumer.id, isPlacing && 5000).data);
  return (
    <>
      <Tabs label="Customer" tabs={{ '/stores': 'Stores', '/orders': 'My orders', '/account': 'Account' }} />
      <Switch>
        <Route path="/orders">
          <Orders consumer={consumer} />
        </Route>
        <Route path="/account">
          <Account consumer={consumer} />
        </Route>
        <Route path="/stores/:id">{({ id }) => <StorePage key={id} id={idIn(id)} consumer={consumer} />}</Route>
        <Route>
          <Stores />
        </Route>
      </Switch>
    </>
  );
}

export function CustomerApp({ id }: { id: string }): ReactNode {
  const query = useOptional(apiUrl('/api/consumers/{id}', { id }), { everyMs: 5000 });
  if (query.data) return <Pages consumer={query.data} />;
  return <Loaded query={query}>{() => <Welcome id={id} />}</Loaded>;
}

/** For someone who has not signed in. */
export function VisitorApp(): ReactNode {
  return (
    <Switch>
      <Route path="/stores/:id">
        {({ id }) => (
          <>
            <Link href="/stores">All stores</Link>
            <StorePage key={id} id={idIn(id)} />
          </>
        )}
      </Route>
      <Route>
        <Stores />
      </Route>
    </Switch>
  );
}
