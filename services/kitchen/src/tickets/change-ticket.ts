import { kitchenEvents } from '@tiffin/contracts';
import { duration, latestNow, setting, timer, type Timer, type Tx } from '@tiffin/kit';
import { loadTicket, updateTicket } from './ticket-table.ts';
import { dueBy, expire, type Change } from './ticket.ts';

/** How long a store has to accept a ticket before the order is cancelled. */
export const acceptTimeout = setting(
  { TIFFIN_ACCEPT_TIMEOUT: duration('10m') },
  (values) => values.TIFFIN_ACCEPT_TIMEOUT,
);

export const acceptTimer: Timer = timer(
  'accept-timeout',
  async (tx, orderId) => changeTicket(tx, expire(await loadTicket(tx, orderId), tx.now)),
  async (tx, orderId, at) => updateTicket(tx, dueBy(await loadTicket(tx, orderId), at)),
);

/** Stores what a rule decided, and tells the other services. */
export async function changeTicket(tx: Tx, { ticket: decided, event }: Change): Promise<void> {
  const ticket = dueBy(decided, new Date(latestNow().getTime() + acceptTimeout(tx)));
  const { orderId, state, acceptBy, readyAt } = ticket;
  await updateTicket(tx, ticket);
  // Also after a revision: the timer may have fired during it, by a clock that has since gone back.
  if (state === 'AWAITING_ACCEPTANCE' && acceptBy) acceptTimer.set(tx, orderId, acceptBy);
  if (!event) return;
  tx.publish<unknown>(kitchenEvents[event.type], { ...ticket, ...event, readyAt: readyAt?.toISOString() });
  if (event.type === 'TicketAccepted' || event.type === 'TicketCanceled') acceptTimer.clear(tx, orderId);
}
