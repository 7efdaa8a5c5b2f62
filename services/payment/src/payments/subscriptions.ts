import { consumerEvents, kitchenEvents, orderEvents } from '@tiffin/contracts';
import { ignore, subscribe } from '@tiffin/kit';
import { ABORT_CHECKOUT } from '../rules/checkout.ts';
import { eraseCustomer } from './customers.ts';
import { noteCheckout } from './note-checkout.ts';
import { updatePayment } from './update-payment.ts';

export const subscriptions = [
  subscribe(kitchenEvents, {
    TicketCreated: (tx, { orderId }) => noteCheckout(tx, orderId, { ticketCreated: true }),
    TicketAccepted: (tx, { orderId }) => updatePayment(tx, orderId, { type: 'capture' }),
    ...ignore('without a ticket the card is never asked', 'TicketRefused'),
    ...ignore(
      'only acceptance moves money',
      'StoreChanged',
      'MenuChanged',
      'TicketConfirmed',
      'TicketRejected',
      'TicketOffered',
      'TicketStarted',
      'TicketReady',
      'TicketCanceled',
    ),
  }),
  subscribe(consumerEvents, {
    ConsumerVerified: (tx, { orderId }) => noteCheckout(tx, orderId, { consumerVerified: true }),
    ...ignore('without the check the card is never asked', 'ConsumerRefused', 'PointsReturned'),
    ConsumerErased: eraseCustomer,
  }),
  subscribe(orderEvents, {
    ...ignore(
      'the sagas send commands for what moves money',
      'OrderPlaced',
      'OrderApproved',
      'OrderRejected',
      'OrderRevisionRequested',
      'OrderRevised',
      'OrderRevisionRefused',
      'OrderCancelRequested',
      'OrderCanceled',
      'OrderCancelRefused',
      'OrderDelivered',
      'RefundRequested',
      'RefundDenied',
      'RefundSucceeded',
      'RefundFailed',
      'RefundAdopted',
    ),
    ...ignore('it follows only when the card holds nothing', 'OrderCreationFailed'),
    OrderCreated: (tx, { orderId, consumerId, total, paymentMethod, deadline }) =>
      noteCheckout(tx, orderId, { order: { consumerId, total, paymentMethod, deadline } }),
    OrderAbortRequested: (tx, { orderId }) => updatePayment(tx, orderId, ABORT_CHECKOUT),
    RefundApproved: (tx, { orderId, refundId, amount }) =>
      updatePayment(tx, orderId, { type: 'refund', refundId, amount }),
    async OrderRepublished(tx, { orderId, refunds }) {
      for (const { id, amount, card = amount, state, adopted } of refunds) {
        if (state !== 'APPROVED' || adopted) continue;
        await updatePayment(tx, orderId, { type: 'refund', refundId: id, amount: card });
      }
    },
  }),
];
