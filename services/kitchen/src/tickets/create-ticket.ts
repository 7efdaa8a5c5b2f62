// The kitchen's steps of Create Order, in either style.
import type { kitchenCommands } from '@tiffin/contracts';
import type { DataOf, RefusalOf, Tx } from '@tiffin/kit';
import { findOffer } from '../stores/store-table.ts';
import { whyNotOnOffer } from '../stores/store.ts';
import { acceptTimeout, changeTicket } from './change-ticket.ts';
import { noteToKeep } from './erasure.ts';
import { insertTicket, loadTicket } from './ticket-table.ts';
import { newTicket, offer, withdraw } from './ticket.ts';

type Create = typeof kitchenCommands.CreateTicket;

export async function createTicket(tx: Tx, order: DataOf<Create>): Promise<{ refuse: RefusalOf<Create> } | undefined> {
  const { storeId, lines, deliveryFee } = order;
  const itemIds = lines.map((line) => line.itemId);
  const refuse = whyNotOnOffer(await findOffer(tx, storeId, itemIds), lines, deliveryFee);
  if (refuse) return { refuse };
  await insertTicket(tx, newTicket({ ...order, note: await noteToKeep(tx, order.consumerId, order.note) }));
  return undefined;
}

export async function confirmTicket(tx: Tx, { orderId }: { orderId: string }): Promise<void> {
  const acceptBy = new Date(tx.now.getTime() + acceptTimeout(tx));
  await changeTicket(tx, offer(await loadTicket(tx, orderId), acceptBy));
}

export async function rejectTicket(tx: Tx, order: { orderId: string; storeId: string }): Promise<void> {
  await insertTicket(tx, newTicket(order));
  await changeTicket(tx, withdraw(await loadTicket(tx, order.orderId)));
}
