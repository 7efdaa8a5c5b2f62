import { kitchenEvents, orderEvents } from '@tiffin/contracts';
import { ignore, subscribe } from '@tiffin/kit';
import { updatePayment } from './update-payment.ts';

export const subscriptions = [
  subscribe(kitchenEvents, {
    TicketAccepted: (tx, { orderId }) => updatePayment(tx, orderId, { type: 'capture' }),
    ...ignore('only acceptance moves money', 'StoreChanged', 'MenuChanged'),
  }),
  subscribe(orderEvents, {
    RefundApproved: (tx, { orderId, refundId, amount }) =>
      updatePayment(tx, orderId, { type: 'refund', refundId, amount }),
    ...ignore('the sagas send commands for these', 'OrderPlaced', 'OrderApproved', 'OrderRejected'),
  }),
];
