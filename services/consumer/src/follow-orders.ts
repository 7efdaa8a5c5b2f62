import { orderEvents, type OrderFacts } from '@tiffin/contracts';
import { ignore, subscribe, type Tx } from '@tiffin/kit';
import { setOrderPoints } from './points.ts';
import { onOrderSteps } from './verify-consumer.ts';

const follow = (tx: Tx, { orderId, consumerId, pointsSpent, pointsEarned }: OrderFacts): Promise<void> =>
  setOrderPoints(tx, orderId, consumerId, { spent: pointsSpent, earned: pointsEarned });

export const followOrders = subscribe(orderEvents, {
  ...onOrderSteps,
  OrderRevised: follow,
  OrderCanceled: follow,
  OrderDelivered: follow,
  RefundSucceeded: follow,
  RefundFailed: follow,
  // While an order is being placed its points are the saga's, which may not have debited them yet.
  OrderRepublished: async (tx, order) => order.state.endsWith('_PENDING') || follow(tx, order),
  ...ignore('the saga debits and returns points itself', 'OrderPlaced', 'OrderApproved', 'OrderRejected'),
  ...ignore('payment decides that', 'OrderAbortRequested'),
  // The pessimistic view: points that came back early could be spent, and then be needed again.
  ...ignore(
    'points move only once the outcome is final',
    'OrderRevisionRequested',
    'OrderCancelRequested',
    'RefundRequested',
    'RefundApproved',
    'RefundAdopted',
  ),
  ...ignore('nothing changed', 'OrderRevisionRefused', 'OrderCancelRefused', 'RefundDenied'),
});
