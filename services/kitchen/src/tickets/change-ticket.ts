import { kitchenEvents } from '@tiffin/contracts';
import { duration, setting, timer, type Timer, type Tx } from '@tiffin/kit';
import { loadTicket, updateTicket } from './ticket-table.ts';
import { expire, type Change } from './ticket.ts';

/** How long a store has to accept a ticket before the order is cancelled. */
export const acceptTimeout = setting(
  { TIFFIN_ACCEPT_TIMEOUT: duration('10m') },
  (values) => values.TIFFIN_ACCEPT_TIMEOUT,
);

export const acceptTimer: Timer = timer('accept-timeout', async (tx, orderId) =>
  changeTicket(tx, expire(await loadTicket(tx, orderId), tx.now)),
);

/** Stores what a rule decided, and tells the other services. */
export async function changeTicket(tx: Tx, { ticket, event }: Change): Promise<void> {
  await updateTicket(tx, ticket);
  if (!event) return;
  const { orderId, acceptBy, readyAt } = ticket;
  tx.publish<unknown>(kitchenEvents[event.type], { ...ticket, ...event, readyAt: readyAt?.toISOString() });
  if (event.type === 'TicketOffered' && acceptBy) acceptTimer.set(tx, orderId, acceptBy);
  if (event.type === 'TicketAccepted' || event.type === 'TicketCanceled') acceptTimer.clear(tx, orderId);
}
