import type { OrderFacts, Refund } from '@tiffin/contracts';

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

/** `amount x part / whole`, rounded half up, or 0 over 0. The product can pass 2^53. None of them may be negative. */
export function share(amount: number, part: number, whole: number): number {
  return whole === 0 ? 0 : Number((2n * BigInt(amount) * BigInt(part) + BigInt(whole)) / (2n * BigInt(whole)));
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

export const sumOf = (refunds: readonly Refund[], of: (refund: Refund) => number = ({ amount }) => amount): number =>
  refunds.reduce((sum, refund) => sum + of(refund), 0);

export const atStoresFault = (refunds: readonly Refund[]): Refund[] => refunds.filter(({ fault }) => fault === 'store');

const partOf = ({ base, commission, vat }: Split, part: number, whole: number): Split =>
  split(share(base, part, whole), share(commission, part, whole), share(vat, part, whole));

/**
 * What is left of a sale after the refunds at the store's fault. Those of version 0.1 have no share: they reversed the
 * sale in proportion to the card's `total`, and keep what they booked.
 */
export function afterRefunds(sale: Split, { total }: Pick<OrderFacts, 'total'>, refunds: readonly Refund[]): Split {
  const own = atStoresFault(refunds);
  const old = own.filter((refund) => refund.share === undefined);
  const byOld = partOf(sale, sumOf(old), total);
  if (old.length === own.length) return minus(sale, byOld);
  const reversed = Math.min(sale.base, byOld.base + sumOf(own, (refund) => refund.share ?? 0));
  return minus(sale, partOf(sale, reversed, sale.base));
}
