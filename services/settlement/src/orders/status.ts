import type { HoldReason, OrderFacts, SettlementState } from '@tiffin/contracts';
import { afterRefunds, afterRemovedItems, saleOf } from './sale.ts';
import { earningOf, faultOf, hasEnded, needsFault, openShortfall, rideOf, type Facts } from './facts.ts';
import { awaitsRefundNews, hasPendingRefund, refundsAwaitingFault, refundsMade } from './refunds.ts';
import { topUpOf } from './rider-pay.ts';

interface Status {
  readonly state: SettlementState;
  /** Empty unless the state is HOLD, or something that was found after the payout awaits its fault. */
  readonly holds: readonly HoldReason[];
  /** What the order earns the store after refunds. Null while its rates are not known. */
  readonly net: number | null;
  /** Whether a run may pay its lines. A paid order gets another when a refund fails late. */
  readonly payable: boolean;
  /** The sale is earned, and cannot be booked until the store has terms. */
  readonly needsTerms: boolean;
}

function holdsOn(facts: Facts, order: OrderFacts): HoldReason[] {
  const undecided = !faultOf(facts);
  const isUnpaidFor = hasEnded(order)
    ? undecided && order.wasted
    : Boolean(order.undelivered && !order.undelivered.resolution);
  const reasons: [HoldReason, boolean][] = [
    ['operator', facts.hold !== undefined],
    ['awaiting_fault', isUnpaidFor || refundsAwaitingFault(facts).length > 0 || openShortfall(facts) !== 0],
    ['disputed', order.disputed === true || Boolean(facts.card?.disputed)],
    ['capture_failed', undecided && Boolean(facts.captureFailed) && !facts.captured],
    ['refund_pending', hasPendingRefund(order)],
    ['no_terms', Boolean(earningOf(facts)) && !facts.rates],
  ];
  return reasons.filter(([, holds]) => holds).map(([reason]) => reason);
}

export function statusOf(facts: Facts): Status {
  const { order, rates } = facts;
  const idle = { holds: [], payable: false, needsTerms: false };
  if (!order) return { state: 'OPEN', ...idle, net: null };
  if (needsFault(facts) ? faultOf(facts)?.fault === 'store' : hasEnded(order)) {
    return { state: 'CANCELED', ...idle, net: 0 };
  }

  const holds = holdsOn(facts, order);
  const sale = rates && saleOf(order, rates);
  const kept =
    sale && (needsFault(facts) ? afterRemovedItems(sale, order) : afterRefunds(sale, order, refundsMade(facts)));
  const net = kept ? kept.net - topUpOf(order, rideOf(facts)) : null;
  const isReady = holds.length === 0 && Boolean(earningOf(facts));
  const payable = isReady && !awaitsRefundNews(facts, order);
  if (facts.paid) {
    return { state: 'COMPLETED', ...idle, holds: holds.filter((hold) => hold === 'awaiting_fault'), net, payable };
  }
  if (holds.length > 0) return { state: 'HOLD', holds, net, payable, needsTerms: holds.includes('no_terms') };
  return { state: isReady ? 'READY' : 'OPEN', ...idle, net, payable };
}

const NO_RATES = { commissionBp: 0, vatBp: 0 };

/** What a hold keeps from the store: the net or, while it has no terms, the amount before commission. */
export function heldAmountOf(facts: Facts, { state, net }: Status): number {
  return state === 'HOLD' ? (net ?? statusOf({ ...facts, rates: NO_RATES }).net ?? 0) : 0;
}

/** Whether to look up the rates now. Most events leave an order OPEN or CANCELED, which needs none. */
export const lacksRates = (facts: Facts): boolean => !facts.rates && statusOf(facts).state === 'HOLD';

/** Whether to look up the store's minimum for riders now. An order's cancel may get here before its pickup does. */
export const lacksMinRiderPay = ({ order, riderId, minRiderPay }: Facts): boolean =>
  minRiderPay === undefined && (riderId !== undefined || Boolean(order?.wasted));
