import { consumerKey, orderEvents, type OrderFacts } from '@tiffin/contracts';
import { ignore, subscribe, type Tx } from '@tiffin/kit';
import { addPoints } from './consumer-table.ts';
import { NO_POINTS, balanceChange, type OrderPoints } from './consumer.ts';

export const findOrderPoints = (tx: Tx, orderId: string): Promise<OrderPoints | undefined> =>
  tx.first`select spent, earned from order_points where order_id = ${orderId}`;

/** Brings the order's effect on the balance to `points`, whatever it was. */
export async function setOrderPoints(tx: Tx, orderId: string, consumerId: string, points: OrderPoints): Promise<void> {
  const change = balanceChange((await findOrderPoints(tx, orderId)) ?? NO_POINTS, points);
  await tx.one`
    insert into order_points values (${orderId}, ${consumerId}, ${points.spent}, ${points.earned})
    on conflict (order_id) do update set spent = excluded.spent, earned = excluded.earned`;
  if (change === 0) return;
  await tx.lock(consumerKey(consumerId));
  await addPoints(tx, consumerId, change);
}

const follow = (tx: Tx, { orderId, consumerId, pointsSpent, pointsEarned }: OrderFacts): Promise<void> =>
  setOrderPoints(tx, orderId, consumerId, { spent: pointsSpent, earned: pointsEarned });

export const pointsFollowOrders = subscribe(orderEvents, {
  OrderRevised: follow,
  OrderCanceled: follow,
  OrderDelivered: follow,
  RefundSucceeded: follow,
  RefundFailed: follow,
  ...ignore('the saga debits and returns points by command', 'OrderPlaced', 'OrderApproved', 'OrderRejected'),
  // The pessimistic view: points that came back early could be spent, and then be needed again.
  ...ignore(
    'points move only once the outcome is final',
    'OrderRevisionRequested',
    'OrderCancelRequested',
    'RefundRequested',
    'RefundApproved',
  ),
  ...ignore('nothing changed', 'OrderRevisionRefused', 'OrderCancelRefused', 'RefundDenied'),
});
