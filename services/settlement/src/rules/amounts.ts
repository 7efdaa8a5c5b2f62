import type { OrderFacts } from '@tiffin/contracts';

const WHOLE_BP = 10_000;

export interface Rates {
  readonly commissionBp: number;
  readonly vatBp: number;
}

/** How an amount that belongs to a store's sale is divided. */
export interface Split {
  readonly base: number;
  readonly commission: number;
  readonly vat: number;
  readonly net: number;
}

export type Priced = Pick<OrderFacts, 'subtotal' | 'discount' | 'storeShareBp'>;

/** `amount x part / whole`, rounded half up. The product can pass 2^53. None of them may be negative. */
export function share(amount: number, part: number, whole: number): number {
  return Number((2n * BigInt(amount) * BigInt(part) + BigInt(whole)) / (2n * BigInt(whole)));
}

export function split(base: number, commission: number, vat: number): Split {
  return { base, commission, vat, net: base - commission - vat };
}

export const NOTHING = split(0, 0, 0);

export const minus = (a: Split, b: Split): Split => split(a.base - b.base, a.commission - b.commission, a.vat - b.vat);

export const storeDiscountOf = (order: Priced): number => share(order.discount, order.storeShareBp, WHOLE_BP);

export function saleOf(order: Priced, rates: Rates): Split {
  const base = order.subtotal - storeDiscountOf(order);
  const commission = share(base, rates.commissionBp, WHOLE_BP);
  return split(base, commission, share(commission, rates.vatBp, WHOLE_BP));
}

/** The part of a sale that stands reversed once `refunded` of the card's `total` went back at the store's fault. */
export function reversedBy(sale: Split, refunded: number, total: number): Split {
  if (refunded === 0) return NOTHING;
  const part = (component: number): number => share(component, refunded, total);
  return split(part(sale.base), part(sale.commission), part(sale.vat));
}
