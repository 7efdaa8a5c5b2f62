import { orderEvents } from '@tiffin/contracts';
import { interruptSaga, newSagaId, startSaga, type Decision, type Tx } from '@tiffin/kit';
import { coupons, returnCoupon } from '../coupons/coupon-table.ts';
import { cancelLateOrder, cancelOrder } from '../sagas/cancel-order.ts';
import { claimedItems, consumeStock, returnStock, stock } from '../stock/stock-table.ts';
import { factsOf } from './order-facts.ts';
import { dropRemark, loadOrder, updateOrder } from './order-table.ts';
import type { Order, OrderChange, OrderEffect } from './order.ts';
import { consequencesOf, type VersionedEvent } from './consequences.ts';

function publish(tx: Tx, { type, order, refundId }: VersionedEvent): void {
  const facts = { ...factsOf(order), changedAt: tx.now.toISOString() };
  if (type === 'RefundSucceeded') return tx.publish(orderEvents.RefundSucceeded, { ...facts, refundId });
  if (type !== 'RefundApproved') return tx.publish(orderEvents[type], facts);
  const refund = order.refunds.find(({ id }) => id === refundId);
  if (refund?.card === undefined) throw new Error(`The refund ${refundId} was approved without terms`);
  tx.publish(orderEvents.RefundApproved, { ...facts, refundId: refund.id, amount: refund.card });
}

async function carryOut(tx: Tx, { id: orderId, fulfilment }: Order, effects: readonly OrderEffect[]): Promise<void> {
  const claimed = effects.some(({ type }) => type === 'returnStock') ? await claimedItems(tx, orderId) : [];
  const codes = effects.flatMap((effect) => (effect.type === 'returnCoupon' ? effect.code : []));
  await tx.lock(...claimed.map(stock.key), ...codes.map(coupons.key));
  function run(effect: OrderEffect): Promise<void> {
    switch (effect.type) {
      case 'consumeStock':
        return consumeStock(tx, orderId);
      case 'returnStock':
        return returnStock(tx, orderId, claimed, effect.items);
      case 'returnCoupon':
        return returnCoupon(tx, effect.code);
      case 'startCancel': {
        const { by, late } = effect.request;
        const saga = late && fulfilment === 'delivery' ? cancelLateOrder : cancelOrder;
        return startSaga(tx, saga, { id: effect.sagaId, key: orderId, data: { orderId, by, late } });
      }
      case 'interruptSaga':
        return interruptSaga(tx, effect.sagaId, 'canceled');
    }
  }
  for (const effect of effects) await run(effect);
}

/** Stores what a rule decided, with all that follows from it. The order, its stock and its coupon change together. */
export async function changeOrder(tx: Tx, before: Order, change: OrderChange): Promise<void> {
  const { state: order, events, effects } = consequencesOf(before, change, newSagaId());
  if (order !== before) await updateOrder(tx, order);
  // The words of an earlier cancel, which was refused or is now replaced, do not explain this one.
  if (events.some(({ type }) => type === 'OrderCancelRequested')) await dropRemark(tx, order.id, 'cancel');
  for (const event of events) publish(tx, event);
  await carryOut(tx, order, effects);
}

/** Loads the order and stores what the rule decides. A refusal changes nothing, since no caller is waiting for it. */
export async function applyRule(
  tx: Tx,
  orderId: string,
  rule: (order: Order) => Decision<OrderChange, string>,
): Promise<void> {
  const order = await loadOrder(tx, orderId);
  const decision = rule(order);
  if (decision.refuse === undefined) await changeOrder(tx, order, decision);
}
