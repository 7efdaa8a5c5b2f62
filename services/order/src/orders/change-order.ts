import { orderEvents } from '@tiffin/contracts';
import { interruptSaga, newSagaId, startSaga, type Tx } from '@tiffin/kit';
import { cancelOrder } from '../sagas/cancel-order.ts';
import { factsOf } from './order-facts.ts';
import { updateOrder } from './order-table.ts';
import type { Change, Order } from './order.ts';
import { follow } from './consequences.ts';

/** Stores what a rule decided, with all that follows from it, and tells the other services. */
export async function changeOrder(tx: Tx, before: Order, change: Change): Promise<void> {
  const { order, events, cancel, interrupt } = follow(before, change, newSagaId());
  if (order === before) return;
  await updateOrder(tx, order);
  const changedAt = tx.now.toISOString();
  for (const { event, order: then, refundId } of events) {
    const amount = then.refunds.find(({ id }) => id === refundId)?.card;
    tx.publish<unknown>(orderEvents[event], { ...factsOf(then), changedAt, refundId, amount });
  }
  if (cancel)
    await startSaga(tx, cancelOrder, { id: cancel.sagaId, key: order.id, data: { orderId: order.id, by: cancel.by } });
  if (interrupt) await interruptSaga(tx, interrupt, 'canceled');
}
