import type { SeededRandom } from '@tiffin/demo';
import { approvedOrder } from './approved-order.ts';
import { type Basket, checkOutWithExtras, pickupOrTip, plainBasket, type Way } from './checkout.ts';
import type { Harness } from './harness.ts';
import { OrderDriver } from './order-driver.ts';

export type Story = (harness: Harness, random: SeededRandom) => Promise<unknown>;

export const anyBasket = (random: SeededRandom, way = pickupOrTip): Basket => ({
  ...plainBasket(random),
  ...way(random),
});

/** It is `valid` unless the story stands in the way of its approval. */
export async function placeOrder(
  harness: Harness,
  basket: Basket,
  random: SeededRandom,
  { valid }: { valid: boolean },
): Promise<OrderDriver> {
  const placed = await checkOutWithExtras(harness.callers, harness.accepted, basket, random);
  placed.order.valid = valid;
  if (random.below(20) === 0) await placed.repeat();
  return new OrderDriver(harness, placed, random);
}

/** A customer who lacks the points orders again without, so the story is sure to be played. */
export const onceApproved =
  (play: (order: OrderDriver, random: SeededRandom) => Promise<unknown>, way?: Way): Story =>
  async (harness, random) => {
    const basket = anyBasket(random, way);
    const order = await placeOrder(harness, basket, random, { valid: true });
    await play((await order.isApproved()) ? order : await approvedOrder(harness, random, basket), random);
  };
