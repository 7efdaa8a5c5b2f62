import './tickets.css';
import type { ReactNode } from 'react';
import type { Store } from '../../api/index.ts';
import { Empty, Loading, NextStep } from '../../ui/index.ts';
import { TicketCard } from './ticket-card.tsx';
import type { Board } from './use-board.ts';

function WhatBringsOrders({ store: { standing, open } }: { store: Store }): ReactNode {
  if (standing === 'suspended') return null;
  if (standing === 'pending') return <NextStep by="operator">An operator approves this store.</NextStep>;
  if (!open) return <NextStep>Open the store to take orders.</NextStep>;
  return <NextStep by="customer">A customer orders from this store.</NextStep>;
}

export function Tickets({ store, board }: { store: Store; board: Board }): ReactNode {
  const { tickets, isCutOff, connections, replace } = board;
  if (!tickets) return !isCutOff && <Loading />;
  return (
    <>
      <h2 aria-live="polite">In the kitchen ({tickets.length})</h2>
      {tickets.length > 0 ? (
        <div className="grid">
          {tickets.map((ticket) => (
            <TicketCard
              key={ticket.orderId}
              ticket={ticket}
              connections={connections}
              onChange={(after) => replace(ticket, after)}
            />
          ))}
        </div>
      ) : (
        <>
          <Empty>Nothing to cook. New tickets appear here by themselves.</Empty>
          <WhatBringsOrders store={store} />
        </>
      )}
    </>
  );
}
