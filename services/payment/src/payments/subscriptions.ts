import { kitchenEvents, orderEvents } from '@tiffin/contracts';
import { ignore, subscribe } from '@tiffin/kit';
import { updatePayment } from './update-payment.ts';

export const subscriptions = [
  subscribe(kitchenEvents, {
    TicketAccepted: (tx, { orderId }) => updatePayment(tx, orderId, { type: 'capture' }),
    ...ignore(
      'only acceptance moves money',
      'StoreChanged',
      'MenuChanged',
      'TicketOffered',
      'TicketStarted',
      'TicketReady',
      'TicketCanceled',
    ),
  }),
  subscribe(orderEvents, {
    RefundApproved: (tx, { orderId, refundId, amount }) =>
      updatePayment(tx, orderId, { type: 'refund', refundId, amount }),
    ...ignore(
      'the sagas send commands for these',
      'OrderPlaced',
      'OrderApproved',
      'OrderRejected',
      'OrderRevisionRequested',
      'OrderRevised',
      'OrderRevisionRefused',
      'OrderCancelRequested',
      'OrderCanceled',
      'OrderCancelRefused',
    ),
    ...ignore('no money moves on the card', 'OrderDelivered', 'RefundRequested', 'RefundDenied'),
    ...ignore('these follow from our own events', 'RefundSucceeded', 'RefundFailed'),
  }),
];
