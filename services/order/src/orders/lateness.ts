import { changeTo, duration, earliestNow, setting } from '@tiffin/kit';
import { hasEnded, hasReached, noteProgress, type Order, type OrderChange } from './order.ts';

export const lateAfter = setting(
  {
    /** @setting How long past its expected time an order is late. The ride counts towards it. */
    TIFFIN_LATE_AFTER: duration('30m'),
  },
  (values) => values.TIFFIN_LATE_AFTER,
);

/** An order that was expected at this time or before is overdue now. */
export const lateCutoff = (scope: Parameters<typeof lateAfter>[0]): Date =>
  new Date(earliestNow().getTime() - lateAfter(scope));

/** Version 0.1 kept no expected time. An order that it accepted is expected this long after it was placed. */
export const DEFAULT_WAIT_MS = 3_600_000;

export const expectedAtOf = ({ progress, expectedAt, placedAt }: Order): Date | null =>
  progress && (expectedAt ?? new Date(placedAt.getTime() + DEFAULT_WAIT_MS));

/** Delays put off an order's lateness by no more than this, or a store could keep its customer waiting all day. */
export const MAX_DELAY_MS = 3_600_000;

/** The store has accepted, or delayed, the order. */
export const expectAt = (order: Order, expectedAt: Date): OrderChange =>
  changeTo({ ...noteProgress(order, 'accepted').state, expectedAt, promisedAt: order.promisedAt ?? expectedAt });

/** A pickup order that is ready waits for its customer, so it is not late. */
export function isLate(order: Order, cutoff: Date): boolean {
  const expectedAt = expectedAtOf(order);
  if (!expectedAt || hasEnded(order) || order.handedOverAt || order.undelivered) return false;
  if (order.fulfilment === 'pickup' && hasReached(order, 'ready')) return false;
  return Math.min(expectedAt.getTime(), (order.promisedAt ?? expectedAt).getTime() + MAX_DELAY_MS) <= cutoff.getTime();
}
