export interface Consumer {
  readonly id: string;
  /** Null once erased. */
  readonly name: string | null;
  readonly canOrder: boolean;
  /** Below zero if a refund took back points that had been spent. */
  readonly points: number;
}

export interface OrderPoints {
  readonly spent: number;
  readonly earned: number;
}

export const NO_POINTS: OrderPoints = { spent: 0, earned: 0 };

export type ConsumerRefusal = 'unknown_consumer' | 'consumer_barred' | 'insufficient_points';

export function whyNotAllowedToOrder(consumer: Consumer | undefined, points: number): ConsumerRefusal | undefined {
  if (!consumer?.name) return 'unknown_consumer';
  if (!consumer.canOrder) return 'consumer_barred';
  return points > 0 && points > consumer.points ? 'insufficient_points' : undefined;
}

/** A balance only ever changes by a difference, so the changes of several orders give the same sum in any order. */
export const balanceChange = (before: OrderPoints, after: OrderPoints): number =>
  after.earned - after.spent - (before.earned - before.spent);
