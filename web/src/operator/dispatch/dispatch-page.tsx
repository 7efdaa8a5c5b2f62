import './dispatch.css';
import type { ReactNode } from 'react';
import { OrderSearch } from '../order-search.tsx';
import { Board } from './board.tsx';
import { OpenDeliveries } from './open-deliveries.tsx';
import { QueuedOrders } from './queued-orders.tsx';
import { Riders } from './riders.tsx';

export function DispatchPage(): ReactNode {
  return (
    <>
      <div className="row spread">
        <h1>Dispatch</h1>
        <OrderSearch />
      </div>
      <Board>
        <div className="stack">
          <QueuedOrders />
          <OpenDeliveries />
        </div>
        <Riders />
      </Board>
    </>
  );
}
