import { consumerCommands, consumerKey } from '@tiffin/contracts';
import { serve } from '@tiffin/kit';
import { findConsumer } from './consumer-table.ts';
import { NO_POINTS, whyNotAllowedToOrder } from './consumer.ts';
import { findOrderPoints, setOrderPoints } from './points.ts';

export const commands = serve(consumerCommands, {
  async VerifyConsumer(tx, { orderId, consumerId, points }) {
    if (points > 0) await tx.lock(consumerKey(consumerId));
    const refuse = whyNotAllowedToOrder(await findConsumer(tx, consumerId), points);
    if (refuse) return { refuse };
    // A row that is already there is the tombstone of an undo that came first.
    if (points > 0 && !(await findOrderPoints(tx, orderId))) {
      await setOrderPoints(tx, orderId, consumerId, { spent: points, earned: 0 });
    }
  },
  ReturnPoints: (tx, { orderId, consumerId }) => setOrderPoints(tx, orderId, consumerId, NO_POINTS),
});
