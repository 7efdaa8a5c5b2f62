import { kitchenCommands } from '@tiffin/contracts';
import { earliestNow, serve, type Tx } from '@tiffin/kit';
import { findItems } from '../menus/menu-table.ts';
import { whyNotRevised } from '../offers/offer.ts';
import { changeTicket } from './change-ticket.ts';
import { confirmTicket, createTicket, rejectTicket } from './create-ticket.ts';
import { unlessErased } from './erasure.ts';
import { loadTicket, saveLineNotes } from './ticket-table.ts';
import { cancel, close, lock, revise, unlock, type TicketChange } from './ticket.ts';

async function saveCancellation(tx: Tx, change: TicketChange): Promise<{ result: { wasted: boolean } }> {
  await changeTicket(tx, change);
  return { result: { wasted: change.state.state === 'WASTED' } };
}

export const commands = serve(kitchenCommands, {
  CreateTicket: createTicket,
  ConfirmTicket: confirmTicket,
  RejectTicket: rejectTicket,

  async LockTicket(tx, { orderId, revision, lines }) {
    const ticket = await loadTicket(tx, orderId);
    const decision = lock(ticket, revision);
    if (decision.refuse) return decision;
    const itemIds = lines.map((line) => line.itemId);
    const refuse = whyNotRevised(await findItems(tx, ticket.storeId, itemIds), ticket.lines, lines);
    if (refuse) return { refuse };
    await changeTicket(tx, decision);
  },

  UnlockTicket: async (tx, { orderId, revision }) =>
    changeTicket(tx, unlock(await loadTicket(tx, orderId), revision, earliestNow())),

  async ReviseTicket(tx, { orderId, revision, lines }) {
    const change = revise(await loadTicket(tx, orderId), revision, lines, earliestNow());
    await saveLineNotes(tx, await unlessErased(tx, change.state));
    await changeTicket(tx, change);
  },

  async CancelTicket(tx, { orderId, by, late }) {
    const decision = cancel(await loadTicket(tx, orderId), by, late);
    return decision.refuse ? decision : saveCancellation(tx, decision);
  },

  CloseTicket: async (tx, { orderId }) => saveCancellation(tx, close(await loadTicket(tx, orderId))),
});
