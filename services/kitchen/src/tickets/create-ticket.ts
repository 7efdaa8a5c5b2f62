// The kitchen's steps of Create Order, in either style.
import { timeZone, type kitchenCommands } from '@tiffin/contracts';
import type { DataOf, RefusalOf, Tx } from '@tiffin/kit';
import { findOffer } from '../offers/find-offer.ts';
import { whyNotOnOffer } from '../offers/offer.ts';
import { acceptTimeout, changeTicket } from './change-ticket.ts';
import { unlessErased } from './erasure.ts';
import { insertTicket, loadTicket } from './ticket-table.ts';
import { SHOWN_TO_STORE, newTicket, offer, withdraw } from './ticket.ts';

type Create = typeof kitchenCommands.CreateTicket;

export async function createTicket(tx: Tx, order: DataOf<Create>): Promise<{ refuse: RefusalOf<Create> } | undefined> {
  const itemIds = order.lines.map((line) => line.itemId);
  const refuse = whyNotOnOffer(await findOffer(tx, order.storeId, itemIds), order, tx.now, timeZone(tx));
  if (refuse) return { refuse };
  await insertTicket(tx, await unlessErased(tx, newTicket(order)));
  return undefined;
}

export async function confirmTicket(tx: Tx, { orderId }: { orderId: string }): Promise<void> {
  const ticket = await loadTicket(tx, orderId);
  // The store may have asked for it before the saga's command came.
  if (SHOWN_TO_STORE.some((state) => state === ticket.state)) return;
  await changeTicket(tx, offer(ticket, new Date(tx.now.getTime() + acceptTimeout(tx))));
}

export async function rejectTicket(tx: Tx, order: { orderId: string; storeId: string }): Promise<void> {
  await insertTicket(tx, newTicket(order));
  await changeTicket(tx, withdraw(await loadTicket(tx, order.orderId)));
}
