import type { OrderFacts } from '@tiffin/contracts';
import { pointsReturned, pointsTakenBack } from './refund-totals.ts';
import { deliveredAt, hasEnded, shownState, type Order } from './order.ts';
import { removedShareOf } from './removals.ts';

/** An order earns 1% of what the food cost the customer, and refunds take back their share of that. */
export function pointsOf(order: Order): { pointsSpent: number; pointsEarned: number; pointsTakenBack: number } {
  const earned = deliveredAt(order) ? Number(BigInt(order.subtotal - order.discount) / 100n) : 0;
  const takenBack = pointsTakenBack(order, earned);
  return {
    pointsSpent: hasEnded(order) ? 0 : order.points - pointsReturned(order),
    pointsEarned: earned - takenBack,
    pointsTakenBack: takenBack,
  };
}

/** What every order event says about the order. */
export function factsOf(order: Order): OrderFacts {
  return {
    orderId: order.id,
    ...order,
    state: shownState(order),
    placedAt: order.placedAt.toISOString(),
    deliveredAt: deliveredAt(order)?.toISOString() ?? null,
    storeShareBp: order.coupon?.storeShareBp ?? 0,
    undelivered: order.undelivered ?? undefined,
    removedShare: order.removals.length > 0 ? removedShareOf(order) : undefined,
    disputed: order.disputed || undefined,
    ...pointsOf(order),
  };
}
