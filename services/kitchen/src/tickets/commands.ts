import { kitchenCommands } from '@tiffin/contracts';
import { serve } from '@tiffin/kit';
import { findOffer } from '../stores/store-table.ts';
import { whyNotOnOffer, whyNotRevised } from '../stores/store.ts';
import { acceptTimeout, changeTicket } from './change-ticket.ts';
import { noteToKeep } from './erasure.ts';
import { insertTicket, loadTicket } from './ticket-table.ts';
import { cancel, lock, newTicket, offer, revise, unlock, withdraw } from './ticket.ts';

export const commands = serve(kitchenCommands, {
  async CreateTicket(tx, order) {
    const { storeId, lines, deliveryFee } = order;
    const itemIds = lines.map((line) => line.itemId);
    const refuse = whyNotOnOffer(await findOffer(tx, storeId, itemIds), lines, deliveryFee);
    if (refuse) return { refuse };
    await insertTicket(tx, newTicket({ ...order, note: await noteToKeep(tx, order.consumerId, order.note) }));
  },

  async ConfirmTicket(tx, { orderId }) {
    const acceptBy = new Date(tx.now.getTime() + acceptTimeout(tx));
    await changeTicket(tx, offer(await loadTicket(tx, orderId), acceptBy));
  },

  async RejectTicket(tx, order) {
    await insertTicket(tx, newTicket(order));
    await changeTicket(tx, withdraw(await loadTicket(tx, order.orderId)));
  },

  async LockTicket(tx, { orderId, revision, lines }) {
    const ticket = await loadTicket(tx, orderId);
    const decision = lock(ticket, revision);
    if (decision.refuse) return decision;
    const itemIds = lines.map((line) => line.itemId);
    const refuse = whyNotRevised((await findOffer(tx, ticket.storeId, itemIds))?.items ?? [], ticket.lines, lines);
    if (refuse) return { refuse };
    await changeTicket(tx, decision);
  },

  UnlockTicket: async (tx, { orderId, revision }) =>
    changeTicket(tx, unlock(await loadTicket(tx, orderId), revision, tx.now)),

  ReviseTicket: async (tx, { orderId, revision, lines }) =>
    changeTicket(tx, revise(await loadTicket(tx, orderId), revision, lines, tx.now)),

  async CancelTicket(tx, { orderId, by }) {
    const decision = cancel(await loadTicket(tx, orderId), by);
    if (decision.refuse) return decision;
    await changeTicket(tx, decision);
    return { result: { wasted: decision.ticket.state === 'WASTED' } };
  },
});
