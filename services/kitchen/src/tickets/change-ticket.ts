import { kitchenEvents } from '@tiffin/contracts';
import { duration, earliestNow, latestNow, setting, timer, type Timer, type Tx } from '@tiffin/kit';
import { noteMissedTicket } from '../stores/missed-tickets.ts';
import { forgetMissedTickets } from '../stores/store-table.ts';
import { loadTicket, updateTicket } from './ticket-table.ts';
import { dueBy, expire, type Ticket, type TicketChange, type TicketEvent } from './ticket.ts';

export const acceptTimeout = setting(
  {
    /** @setting How long a store has to accept a ticket. */
    TIFFIN_ACCEPT_TIMEOUT: duration('10m'),
  },
  (values) => values.TIFFIN_ACCEPT_TIMEOUT,
);

/** A timer that fires this late has waited out an outage, in which the store could not have answered. */
const OUTAGE_MS = 120_000;

export const acceptTimer: Timer = timer(
  'accept-timeout',
  async (tx, orderId) => {
    const ticket = await loadTicket(tx, orderId);
    const change = expire(ticket, tx.now);
    await changeTicket(tx, change);
    const overdueMs = earliestNow().getTime() - (ticket.acceptBy ?? tx.now).getTime();
    if (change.events.length > 0 && overdueMs < OUTAGE_MS) await noteMissedTicket(tx, ticket.storeId);
  },
  async (tx, orderId, at) => updateTicket(tx, dueBy(await loadTicket(tx, orderId), at)),
);

function timeOf(ticket: Ticket, name: 'readyAt' | 'handedOverAt' | 'notCollectedAt'): string {
  const time = ticket[name];
  if (!time) throw new Error(`The ticket ${ticket.orderId} has no ${name}`);
  return time.toISOString();
}

function publish(tx: Tx, ticket: Ticket, event: TicketEvent): void {
  const facts = { ...ticket, pickup: ticket.pickup || undefined };
  switch (event.type) {
    case 'TicketCanceled':
      return tx.publish(kitchenEvents.TicketCanceled, { ...facts, cause: event.cause });
    case 'TicketLinesRemoved':
      return tx.publish(kitchenEvents.TicketLinesRemoved, { ...facts, removal: event.removal });
    case 'TicketNotCollected':
      return tx.publish(kitchenEvents.TicketNotCollected, { ...facts, at: timeOf(ticket, 'notCollectedAt') });
    case 'TicketAccepted':
    case 'TicketDelayed':
      return tx.publish(kitchenEvents[event.type], { ...facts, readyAt: timeOf(ticket, 'readyAt') });
    case 'TicketHandedOver':
      return tx.publish(kitchenEvents.TicketHandedOver, { ...facts, at: timeOf(ticket, 'handedOverAt') });
    default:
      return tx.publish(kitchenEvents[event.type], facts);
  }
}

/** Stores what a rule decided, and publishes its events. */
export async function changeTicket(tx: Tx, { state: decided, events }: TicketChange): Promise<void> {
  const ticket = dueBy(decided, new Date(latestNow().getTime() + acceptTimeout(tx)));
  const { orderId, state, acceptBy } = ticket;
  await updateTicket(tx, ticket);
  // The timer is set again after a revision, since it may have fired meanwhile, by a clock that has since gone back.
  if (state === 'AWAITING_ACCEPTANCE' && acceptBy) acceptTimer.set(tx, orderId, acceptBy);
  for (const event of events) {
    publish(tx, ticket, event);
    if (event.type === 'TicketAccepted' || event.type === 'TicketCanceled') acceptTimer.clear(tx, orderId);
    if (event.type === 'TicketAccepted' || ticket.cancelCause === 'store_rejected')
      await forgetMissedTickets(tx, ticket.storeId);
  }
}
