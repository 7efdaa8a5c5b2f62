import type { OrderFacts } from '@tiffin/contracts';
import { refunded } from '../refunds/refund.ts';
import { deliveredAt, shownState, type Order } from './order.ts';

/** 1% of what the food cost the customer, less the share of the total that has been refunded. */
function pointsEarned(order: Order): number {
  if (!deliveredAt(order)) return 0;
  const earned = BigInt(order.subtotal - order.discount) / 100n;
  const takenBack = order.total === 0 ? 0n : (earned * BigInt(refunded(order))) / BigInt(order.total);
  return Number(earned - takenBack);
}

function pointsSpent(order: Order): number {
  const refundedInFull = order.total > 0 && refunded(order) === order.total;
  return order.state === 'REJECTED' || order.state === 'CANCELED' || refundedInFull ? 0 : order.points;
}

/** What every order event says about the order. */
export function factsOf(order: Order): OrderFacts {
  return {
    ...order,
    orderId: order.id,
    state: shownState(order),
    placedAt: order.placedAt.toISOString(),
    deliveredAt: deliveredAt(order)?.toISOString() ?? null,
    storeShareBp: order.coupon?.storeShareBp ?? 0,
    pointsSpent: pointsSpent(order),
    pointsEarned: pointsEarned(order),
  };
}
