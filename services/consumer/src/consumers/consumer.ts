export interface Consumer {
  readonly id: string;
  /** Null once erased. */
  readonly name: string | null;
  readonly email: string | null;
  readonly canOrder: boolean;
  /** Below zero if a refund took back points that had been spent. */
  readonly points: number;
}

export type ConsumerRefusal = 'unknown_consumer' | 'consumer_barred' | 'insufficient_points';

export function whyNotAllowedToOrder(consumer: Consumer | undefined, points: number): ConsumerRefusal | undefined {
  if (!consumer?.name) return 'unknown_consumer';
  if (!consumer.canOrder) return 'consumer_barred';
  return points > 0 && points > consumer.points ? 'insufficient_points' : undefined;
}
