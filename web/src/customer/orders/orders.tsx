import type { ReactNode } from 'react';
import { useHistoryState } from 'wouter/use-browser-location';
import type { Consumer } from '../../api/index.ts';
import { Loaded, ShowMore } from '../../ui/index.ts';
import { PLACED_EARLIER, useOrdersSeen } from '../checkout/last-checkout.ts';
import { useMyOrders, useOrderNews } from '../checkout/my-orders.ts';
import { OrderCard } from './order-card.tsx';

export function Orders({ consumer }: { consumer: Consumer }): ReactNode {
  const isLive = useOrderNews(consumer.id);
  const list = useMyOrders(consumer.id, !isLive && 2000);
  const wasPlacedEarlier = useHistoryState<unknown>() === PLACED_EARLIER;
  useOrdersSeen(list.data);
  return (
    <>
      <div className="row spread">
        <h1>My orders</h1>
        <p className="muted">Points: {consumer.points.toLocaleString()}</p>
      </div>
      {wasPlacedEarlier && (
        <p className="note warn" role="alert">
          Your earlier order did go through, so no second one was placed. It does not have any changes that you made
          since.
        </p>
      )}
      <Loaded query={list} empty="You have no orders yet. Choose a store to place one.">
        {(orders) => (
          <div className="grid">
            {orders.map((order) => (
              <OrderCard key={order.id} order={order} />
            ))}
          </div>
        )}
      </Loaded>
      <ShowMore list={list} />
    </>
  );
}
