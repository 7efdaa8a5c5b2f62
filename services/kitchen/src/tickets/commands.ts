import { kitchenCommands } from '@tiffin/contracts';
import { serve } from '@tiffin/kit';
import { findOffer } from '../stores/store-table.ts';
import { whyNotOnOffer } from '../stores/store.ts';
import { insertTicket } from './ticket-table.ts';

export const commands = serve(kitchenCommands, {
  async CreateTicket(tx, { orderId, storeId, lines, deliveryFee, note }) {
    const itemIds = lines.map((line) => line.itemId);
    const refuse = whyNotOnOffer(await findOffer(tx, storeId, itemIds), lines, deliveryFee);
    if (refuse) return { refuse };
    await insertTicket(tx, { orderId, storeId, lines, note, state: 'CREATE_PENDING' });
  },
  async ConfirmTicket(tx, { orderId }) {
    await tx.one`update tickets set state = 'AWAITING_ACCEPTANCE' where order_id = ${orderId} and state = 'CREATE_PENDING'`;
  },
  async RejectTicket(tx, { orderId, storeId }) {
    await insertTicket(tx, { orderId, storeId, lines: [], note: null, state: 'REJECTED' });
    await tx.one`update tickets set state = 'REJECTED' where order_id = ${orderId}`;
  },
});
