import { randomUUID } from 'node:crypto';
import type { SeededRandom } from '@tiffin/demo';
import type { Accepted, AcceptedOrder, Ordered } from '../record.ts';
import { type Callers, refusedWith } from './callers.ts';
import { CONSUMERS, COUPON, REGULARS, STORES } from './market.ts';
import { ITEMS, LIMITED_ITEM, lineOf } from './menu.ts';

export interface Basket extends Ordered {
  readonly consumerId: string;
  readonly storeId: string;
  readonly paymentMethod: string;
  readonly couponCode?: string;
  readonly points?: number;
}

export function plainBasket(random: SeededRandom): Basket {
  return {
    consumerId: random.pick(CONSUMERS),
    storeId: random.pick(STORES),
    lines: [lineOf(random.pick(ITEMS), 1 + random.below(3), random)],
    paymentMethod: 'pm_card_visa',
  };
}

/** Enough that the store can take one off, and leave some. */
export const severalUnits = (random: SeededRandom): Partial<Basket> => ({
  lines: [lineOf(random.pick(ITEMS), 2 + random.below(2), random)],
});

/** Chooses how an order reaches its customer. */
export type Way = (random: SeededRandom) => Partial<Basket>;

export const atCounter: Way = () => ({ fulfilment: 'pickup' });
export const byRider: Way = (random) => ({ tip: random.pick([0, 1 + random.below(3000)]) });

/** A quarter of the customers collect their order, and half of the others tip their rider. */
export const pickupOrTip: Way = (random) => (random.below(4) === 0 ? atCounter : byRider)(random);

function withExtras(basket: Basket, random: SeededRandom): Basket {
  return {
    ...basket,
    ...(random.below(4) === 0 && { lines: [...basket.lines, lineOf(LIMITED_ITEM, 1, random)] }),
    ...(random.below(6) === 0 && { couponCode: COUPON }),
    ...(random.below(12) === 0 && { consumerId: random.pick(REGULARS), points: 10 + random.below(50) }),
  };
}

export interface Placed {
  readonly basket: Basket;
  readonly order: AcceptedOrder;
  /** Sends the same request again, as a customer who missed the answer would. */
  repeat(): Promise<unknown>;
}

export async function checkOut(callers: Callers, accepted: Accepted, basket: Basket): Promise<Placed> {
  const key = randomUUID();
  const body = { ...basket, ...(basket.fulfilment !== 'pickup' && { address: '9 Drill Street' }), note: key };
  const send = (): Promise<{ id: string }> => callers.as('customer', basket.consumerId).post('/api/orders', body, key);
  const order = { id: (await send()).id, ordered: basket, valid: true };
  accepted.orders.push(order);
  return { basket, order, repeat: send };
}

/** A customer who finds the item or the coupon gone orders without. */
export async function checkOutWithExtras(
  callers: Callers,
  accepted: Accepted,
  basket: Basket,
  random: SeededRandom,
): Promise<Placed> {
  const placed = await checkOut(callers, accepted, withExtras(basket, random)).catch(
    refusedWith('sold_out', 'coupon_spent'),
  );
  return placed ?? checkOut(callers, accepted, basket);
}
