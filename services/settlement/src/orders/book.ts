import { isDeepStrictEqual } from 'node:util';
import { amountOf, priceOf, type OrderFacts, type Refund } from '@tiffin/contracts';
import { saleOf } from './sale.ts';
import { minus, split } from '../ledger/split.ts';
import { difference, type Entry, type Leg, type Line } from '../ledger/entry.ts';
import { storePayee } from '../ledger/payee.ts';
import { captureDiffers, earningOf, rideOf, shortfallOf, type Facts } from './facts.ts';
import { bookedTopUp, positionOf, storesPart, type Booked } from './position.ts';
import { refundsMade } from './refunds.ts';

type LineTotal = Omit<Line, 'payee' | 'reference' | 'earnedAt'>;

/** An order's legs in the ledger, and the sum of its lines on the store's statement. */
export interface Totals {
  readonly legs: readonly Leg[];
  readonly lines: LineTotal;
}

interface Step {
  readonly kind: Entry['kind'];
  readonly to: Booked;
  readonly refund?: Refund;
}

/** A refund that is booked on other terms than the order has for it is taken back, and booked again. */
const missingFrom = (others: readonly Refund[], refunds: readonly Refund[]): Refund | undefined =>
  refunds.find(
    ({ id, share, fault }) => !others.some((it) => it.id === id && it.share === share && it.fault === fault),
  );

/** The tip is the rider's once the order is delivered and its card has paid. It does not wait for the store's terms. */
const isTipEarned = (facts: Facts, order: OrderFacts, { riderId, sale }: Booked): boolean =>
  riderId !== undefined &&
  amountOf(priceOf(order), 'tip') > 0 &&
  (sale?.fundedBy === 'card' || earningOf(facts)?.fundedBy === 'card');

/** One fact that the ledger does not reflect yet. Each gets its own entry, however many are waiting. */
function nextStep(facts: Facts, order: OrderFacts, booked: Booked): Step | undefined {
  const { card, rates } = facts;
  if (card && !isDeepStrictEqual(card, booked.card)) {
    const kind = !booked.card ? 'capture' : card.disputed === booked.card.disputed ? 'card_refund' : 'dispute';
    return { kind, to: { ...booked, card } };
  }
  const { riderId, relieved, minRiderPay, riderPay } = rideOf(facts);
  if (!isDeepStrictEqual([riderId, relieved, minRiderPay], [booked.riderId, booked.relieved, booked.minRiderPay]))
    return { kind: 'rider_fee', to: { ...booked, riderId, relieved, minRiderPay } };
  if (!isDeepStrictEqual(riderPay, booked.riderPay)) return { kind: 'rider_pay', to: { ...booked, riderPay } };
  const tipped = isTipEarned(facts, order, booked) || undefined;
  if (tipped !== booked.tipped) return { kind: 'rider_tip', to: { ...booked, tipped } };
  if (!booked.sale) {
    const earning = earningOf(facts);
    if (!earning || !rates) return undefined;
    return { kind: 'sale', to: { ...booked, sale: { ...earning, split: saleOf(order, rates) } } };
  }

  if (booked.sale.fundedBy === 'platform' && earningOf(facts)?.fundedBy === 'card') {
    return { kind: 'late_capture', to: { ...booked, sale: { ...booked.sale, fundedBy: 'card' } } };
  }

  const made = refundsMade(facts);
  const failed = missingFrom(made, booked.refunds);
  if (failed) {
    const refunds = booked.refunds.filter((refund) => refund !== failed);
    return { kind: 'refund_failed', refund: failed, to: { ...booked, refunds } };
  }
  const refund = missingFrom(booked.refunds, made);
  return refund && { kind: 'refund', refund, to: { ...booked, refunds: [...booked.refunds, refund] } };
}

/** What the order's lines should add up to, once `booked` is on the statement. */
function lineTotalOf(order: OrderFacts, booked: Booked): LineTotal {
  const price = booked.sale ? priceOf(order) : [];
  const riderPay = booked.riderPay?.borneBy === 'store' ? booked.riderPay.amount : 0;
  const part = minus(storesPart(order, booked), split(riderPay, 0, 0));
  const riderTopUp = bookedTopUp(order, booked);
  return {
    riderTopUp,
    ...part,
    net: part.net - riderTopUp,
    subtotal: amountOf(price, 'food'),
    storeDiscount: amountOf(price, 'store_discount'),
  };
}

function entryFor(order: OrderFacts, { kind, to, refund }: Step, from: Totals, target: Totals): Entry {
  const amounts = { ...target.lines };
  for (const field of Object.keys(amounts) as (keyof LineTotal)[]) amounts[field] -= from.lines[field];
  const hasLine = kind === 'sale' || refund?.fault === 'store' || Object.values(amounts).some((it) => it !== 0);
  const earnedAt = (to.sale ?? to.riderPay)?.at;
  const line =
    hasLine && earnedAt ? { ...amounts, payee: storePayee(order.storeId), reference: refund?.id, earnedAt } : undefined;
  return { kind, orderId: order.orderId, legs: difference(from.legs, target.legs), line };
}

/**
 * The entries that bring the ledger from its `totals` to the position that the facts call for. An adjustment comes
 * first, for amounts that have changed since they were booked. It waits while an operator has to look at the order.
 */
export function book(facts: Facts, before: Booked, totals: Totals): { booked: Booked; entries: Entry[] } {
  const { order, rates } = facts;
  if (!order) return { booked: before, entries: [] };
  const targetOf = (booked: Booked): Totals => ({
    legs: positionOf(order, booked, shortfallOf(facts)),
    lines: lineTotalOf(order, booked),
  });
  const entries: Entry[] = [];
  let booked = before;

  if (facts.hold === undefined && !captureDiffers(facts)) {
    if (booked.sale && rates) booked = { ...booked, sale: { ...booked.sale, split: saleOf(order, rates) } };
    const adjustment = entryFor(order, { kind: 'adjustment', to: booked }, totals, targetOf(booked));
    if (adjustment.legs.length > 0 || adjustment.line) entries.push(adjustment);
  }
  for (let step; (step = nextStep(facts, order, booked)); booked = step.to) {
    entries.push(entryFor(order, step, targetOf(booked), targetOf(step.to)));
  }
  return { booked, entries };
}
