import type { SeededRandom } from '@tiffin/demo';
import { type Basket, checkOut, plainBasket } from './checkout.ts';
import type { Harness } from './harness.ts';
import { OrderDriver } from './order-driver.ts';

/** An order for a fault to act on. */
export async function approvedOrder(
  harness: Harness,
  random: SeededRandom,
  changes: Partial<Basket> = {},
): Promise<OrderDriver> {
  const placed = await checkOut(harness.callers, harness.accepted, { ...plainBasket(random), ...changes });
  const order = new OrderDriver(harness, placed, random);
  if (!(await order.isApproved())) throw new Error(`The order ${placed.order.id} was not approved.`);
  return order;
}
