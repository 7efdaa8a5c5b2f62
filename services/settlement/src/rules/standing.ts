import type { HoldReason, OrderFacts, Refund, SettlementState } from '@tiffin/contracts';
import { minus, reversedBy, saleOf, type Split } from './amounts.ts';
import { earningOf, hasEnded, hasPendingRefund, needsFault, refundsMade, type Facts } from './facts.ts';

export interface Standing {
  readonly state: SettlementState;
  /** Empty unless the state is HOLD. */
  readonly holds: readonly HoldReason[];
  /** What the order earns the store after refunds. Null while its rates are not known. */
  readonly net: number | null;
  /** Whether a run may pay its lines. A paid order gets another when a refund fails late. */
  readonly payable: boolean;
  /** It has earned, and cannot be booked until its store has terms. */
  readonly needsTerms: boolean;
}

export const sumOf = (refunds: readonly Refund[]): number => refunds.reduce((sum, { amount }) => sum + amount, 0);

export const atStoresFault = (refunds: readonly Refund[]): number =>
  sumOf(refunds.filter(({ fault }) => fault === 'store'));

export const afterRefunds = (sale: Split, order: OrderFacts, refunds: readonly Refund[]): Split =>
  minus(sale, reversedBy(sale, atStoresFault(refunds), order.total));

function holdsOn(facts: Facts, order: OrderFacts): HoldReason[] {
  const undecided = !facts.decision;
  const reasons: [HoldReason, boolean][] = [
    ['operator', facts.hold !== undefined],
    ['awaiting_fault', undecided && hasEnded(order) && order.wasted],
    ['capture_failed', undecided && Boolean(facts.captureFailed) && !facts.captured],
    ['refund_pending', hasPendingRefund(order)],
    ['no_terms', Boolean(earningOf(facts)) && !facts.rates],
  ];
  return reasons.filter(([, holds]) => holds).map(([reason]) => reason);
}

export function standingOf(facts: Facts): Standing {
  const { order, rates } = facts;
  const idle = { holds: [], payable: false, needsTerms: false };
  if (!order) return { ...idle, state: 'OPEN', net: null };
  if (needsFault(facts) ? facts.decision?.fault === 'store' : hasEnded(order)) {
    return { ...idle, state: 'CANCELED', net: 0 };
  }

  const holds = holdsOn(facts, order);
  const net = rates ? afterRefunds(saleOf(order, rates), order, refundsMade(order)).net : null;
  const payable = holds.length === 0 && Boolean(earningOf(facts));
  if (facts.paid) return { ...idle, state: 'COMPLETED', net, payable };
  if (holds.length > 0) return { state: 'HOLD', holds, net, payable, needsTerms: holds.includes('no_terms') };
  return { ...idle, state: payable ? 'READY' : 'OPEN', net, payable };
}

/** Most events leave an order OPEN or CANCELED, and are spared the search for its rates. */
export const lacksRates = (facts: Facts): boolean => !facts.rates && standingOf(facts).state === 'HOLD';
