export interface Consumer {
  readonly id: string;
  readonly name: string;
  readonly canOrder: boolean;
  readonly points: number;
}

export function whyNotAllowedToOrder(
  consumer: Consumer | undefined,
): 'unknown_consumer' | 'consumer_barred' | undefined {
  if (!consumer) return 'unknown_consumer';
  return consumer.canOrder ? undefined : 'consumer_barred';
}
