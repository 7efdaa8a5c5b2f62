import { consumerEvents, kitchenEvents, orderEvents, paymentEvents } from '@tiffin/contracts';
import { earliestNow, ignore, subscribe } from '@tiffin/kit';
import { confirmTicket, createTicket, rejectTicket } from './tickets/create-ticket.ts';
import { eraseNotes } from './tickets/erasure.ts';

export const subscriptions = [
  subscribe(orderEvents, {
    async OrderCreated(tx, order) {
      if (new Date(order.deadline) <= earliestNow()) return;
      const refusal = await createTicket(tx, order);
      if (refusal) tx.publish(kitchenEvents.TicketRefused, { ...order, reason: refusal.refuse });
      else tx.publish(kitchenEvents.TicketCreated, order);
    },
    async OrderCreationFailed(tx, order) {
      await rejectTicket(tx, order);
      tx.publish(kitchenEvents.TicketRejected, order);
    },
    ...ignore('payment decides that', 'OrderAbortRequested'),
    ...ignore(
      'a ticket changes only through the sagas',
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
      'RefundApproved',
      'RefundDenied',
      'RefundSucceeded',
      'RefundFailed',
      'RefundAdopted',
      'OrderRepublished',
    ),
  }),
  subscribe(paymentEvents, {
    async CardAuthorized(tx, order) {
      await confirmTicket(tx, order);
      tx.publish(kitchenEvents.TicketConfirmed, order);
    },
    ...ignore('OrderCreationFailed follows', 'CardDeclined', 'AuthorizationAborted'),
    ...ignore('the order cancels the ticket', 'PaymentLost'),
    ...ignore(
      'the order decides what follows for the ticket',
      'PaymentChanged',
      'CardActionRequired',
      'PaymentCaptured',
      'CaptureFailed',
      'CardRefundFound',
      'CardRefunded',
      'CardRefundFailed',
    ),
  }),
  subscribe(consumerEvents, {
    ConsumerErased: eraseNotes,
    ...ignore('payment waits for the consumer', 'ConsumerVerified', 'ConsumerRefused', 'PointsReturned'),
  }),
];
