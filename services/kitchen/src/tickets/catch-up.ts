// An order reads APPROVED while ConfirmTicket is still on its way. Whoever has seen that must find the ticket on offer.
import { orderAwaitsStore } from '@tiffin/contracts';
import { within, type RouteRequest } from '@tiffin/kit';
import { confirmTicket } from './create-ticket.ts';
import { loadTicket, pendingLately } from './ticket-table.ts';
import type { Ticket } from './ticket.ts';

/** A read does without the order service's answer after this long. */
const READ_PATIENCE_MS = 1000;

/** Throws a 503 while the order service does not answer. */
export async function offerIfApproved({ service, db, trace }: RouteRequest, orderId: string): Promise<void> {
  if (await service.peers.ask(orderAwaitsStore, { orderId }, trace))
    await db.transact(orderId, (tx) => confirmTicket(tx, { orderId }), trace);
}

const tryToOffer = (request: RouteRequest, orderId: string): Promise<void> =>
  within(READ_PATIENCE_MS, offerIfApproved(request, orderId)).catch(() => {});

export async function caughtUp(request: RouteRequest, ticket: Ticket): Promise<Ticket> {
  if (ticket.state !== 'CREATE_PENDING') return ticket;
  await tryToOffer(request, ticket.orderId);
  return loadTicket(request.db, ticket.orderId);
}

export async function catchUpStore(request: RouteRequest, storeId: string): Promise<void> {
  const pending = await pendingLately(request.db, storeId);
  await Promise.all(pending.map(({ orderId }) => tryToOffer(request, orderId)));
}
