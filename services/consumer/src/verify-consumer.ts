import { consumerEvents, consumerKey, type orderEvents } from '@tiffin/contracts';
import { earliestNow, type DataOf, type Tx } from '@tiffin/kit';
import { findConsumer } from './consumer-table.ts';
import { NO_POINTS, whyNotAllowedToOrder, type ConsumerRefusal } from './consumer.ts';
import { findOrderPoints, setOrderPoints } from './points.ts';

interface ForOrder {
  readonly orderId: string;
  readonly consumerId: string;
}

/** Checks that the consumer may order, and debits the points that the order spends. */
export async function verifyConsumer(
  tx: Tx,
  { orderId, consumerId, points }: ForOrder & { points: number },
): Promise<{ refuse: ConsumerRefusal } | undefined> {
  if (points > 0) await tx.lock(consumerKey(consumerId));
  const refuse = whyNotAllowedToOrder(await findConsumer(tx, consumerId), points);
  if (refuse) return { refuse };
  // A row that is already there is the tombstone of an undo that came first.
  if (points > 0 && !(await findOrderPoints(tx, orderId))) {
    await setOrderPoints(tx, orderId, consumerId, { spent: points, earned: 0 });
  }
  return undefined;
}

export const returnPoints = (tx: Tx, { orderId, consumerId }: ForOrder): Promise<void> =>
  setOrderPoints(tx, orderId, consumerId, NO_POINTS);

/** The same two steps for a choreographed order. */
export const onOrderSteps = {
  async OrderCreated(tx: Tx, order: DataOf<typeof orderEvents.OrderCreated>): Promise<void> {
    if (new Date(order.deadline) <= earliestNow()) return;
    const refusal = await verifyConsumer(tx, order);
    if (refusal) tx.publish(consumerEvents.ConsumerRefused, { ...order, reason: refusal.refuse });
    else tx.publish(consumerEvents.ConsumerVerified, order);
  },
  async OrderCreationFailed(tx: Tx, order: ForOrder): Promise<void> {
    await returnPoints(tx, order);
    tx.publish(consumerEvents.PointsReturned, order);
  },
};
