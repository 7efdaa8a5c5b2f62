// The arithmetic of refunds, as docs/money.md has it.
import { portion, storeDiscountOf, sumOfRefunds as sum, type Refund, type RefundState } from '@tiffin/contracts';
import type { Order } from '../orders/order.ts';

/** `rest` marks a request that named no amount. */
export type OrderRefund = Refund & { readonly rest?: true };

export type Terms = Required<Pick<Refund, 'amount' | 'card' | 'points' | 'share'>>;

const inState = ({ refunds }: Order, ...states: RefundState[]): Refund[] =>
  refunds.filter(({ state }) => states.includes(state));

const granted = (order: Order): Refund[] => inState(order, 'APPROVED', 'SUCCEEDED');

const paid = (order: Order): number => order.total + order.points;

/** Version 0.1 stored no terms. Its refunds went to the card, and returned all points once they reached the total. */
const madeWithoutTerms = (order: Order): Refund[] => inState(order, 'SUCCEEDED').filter((it) => it.share === undefined);

const pointsWithoutTerms = (order: Order): number =>
  order.total > 0 && sum(madeWithoutTerms(order)) === order.total ? order.points : 0;

const leftAfter = (order: Order, refunds: readonly Refund[]): number =>
  Math.max(0, paid(order) - sum(refunds) - pointsWithoutTerms(order));

/** Open requests count, so that together they can never pass what was paid. */
export const leftToRequest = (order: Order): number =>
  leftAfter(order, inState(order, 'REQUESTED', 'APPROVED', 'SUCCEEDED'));

export const leftToGrant = (order: Order): number => leftAfter(order, granted(order));

/** To the card and as points. */
export const refunded = (order: Order): number => sum(inState(order, 'SUCCEEDED')) + pointsWithoutTerms(order);

export const pointsReturned = (order: Order): number =>
  sum(inState(order, 'SUCCEEDED'), ({ points = 0 }) => points) + pointsWithoutTerms(order);

export const leftOnCard = (order: Order): number =>
  Math.max(0, order.total - sum(granted(order), ({ amount, card = amount }) => card));

/** Rounded down. What version 0.1 took back, in proportion to the card's total, stands until the next refund. */
export function pointsTakenBack(order: Order, earned: number): number {
  const made = inState(order, 'SUCCEEDED');
  const isOld = made.length === madeWithoutTerms(order).length;
  const [part, whole] = isOld ? [sum(made), order.total] : [refunded(order), paid(order)];
  return whole === 0 ? 0 : Number((BigInt(earned) * BigInt(part)) / BigInt(whole));
}

/** The part of the store's base that a refund of `amount` stands for, beside the refunds that the order has granted. */
export function shareOf(order: Order, { amount, rest }: Pick<OrderRefund, 'amount' | 'rest'>): number {
  const storeDiscount = storeDiscountOf({ ...order, storeShareBp: order.coupon?.storeShareBp ?? 0 });
  const base = order.subtotal - storeDiscount;
  const bookedWithoutTerms = sum(madeWithoutTerms(order).filter(({ fault }) => fault === 'store'));
  const taken = sum(granted(order), ({ share = 0 }) => share) + portion(base, bookedWithoutTerms, order.total);
  const left = Math.max(0, base - taken);

  const isLast = amount === leftToGrant(order) && (rest || storeDiscount === order.discount);
  if (isLast && granted(order).every(({ fault }) => fault === 'store')) return left;
  return Math.min(left, portion(base, amount, base + order.deliveryFee));
}

/** The terms of one more refund: the card first, as far as it goes, and the rest as points. */
export function termsFor(
  order: Order,
  wanted: Pick<OrderRefund, 'amount' | 'rest'>,
  card = Math.min(wanted.amount, leftOnCard(order)),
): Terms {
  const pointsLeft = order.points - sum(granted(order), ({ points = 0 }) => points) - pointsWithoutTerms(order);
  const points = Math.max(0, Math.min(wanted.amount - card, pointsLeft));
  return { amount: card + points, card, points, share: shareOf(order, { ...wanted, amount: card + points }) };
}

/** The terms of a refund that version 0.1 approved. If it ends the card's total, the points were promised with it. */
export function termsForOldApproval(order: Order, { amount }: Refund): Terms {
  const isLast = sum(madeWithoutTerms(order)) + amount === order.total;
  return termsFor(order, isLast ? { amount: leftToGrant(order), rest: true } : { amount });
}
