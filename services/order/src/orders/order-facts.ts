import type { orderEvents } from '@tiffin/contracts';
import type { DataOf } from '@tiffin/kit';
import type { Order } from './order.ts';

/** What every order event says about the order. */
export function factsOf(order: Order): DataOf<typeof orderEvents.OrderPlaced> {
  const storeShareBp = order.coupon?.storeShareBp ?? 0;
  return { ...order, orderId: order.id, placedAt: order.placedAt.toISOString(), storeShareBp };
}
