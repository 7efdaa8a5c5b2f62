// What settlement should make of an order, by docs/money.md.
import { afterRefunds, saleOf, type Split } from './arithmetic.ts';
import { hasEnded, type Order, type Refund, type Settlement } from './order-view.ts';

export interface Standing {
  readonly state: string;
  readonly holdReason: string | null;
  readonly net: number | null;
  readonly payable: boolean;
  readonly needsTerms: boolean;
  /** What the ledger should have. Each refund has the fault that it is booked at. */
  readonly sale?: { readonly fundedBy: string; readonly at: string; readonly split: Split };
  readonly refunds: Refund[];
}

/** The store did the work, and the customer is not paying. */
export const needsFault = (order: Order, { captured, captureFailed }: Settlement['facts']): boolean =>
  hasEnded(order) ? order.wasted : Boolean(order.deliveredAt && captureFailed && !captured);

function earningOf(order: Order, facts: Settlement['facts']): { fundedBy: string; at: string } | undefined {
  const { decision, captured } = facts;
  if (needsFault(order, facts))
    return decision?.fault === 'platform' ? { fundedBy: 'platform', at: decision.at } : undefined;
  return order.deliveredAt && captured ? { fundedBy: 'card', at: order.deliveredAt } : undefined;
}

export function standingOf(order: Order, { facts, heldByOperator }: Settlement): Standing {
  const { rates, decision, refundFaults = {} } = facts;
  const idle = { holdReason: null, payable: false, needsTerms: false, refunds: [] };
  if (needsFault(order, facts) ? decision?.fault === 'store' : hasEnded(order))
    return { ...idle, state: 'CANCELED', net: 0 };

  const earning = earningOf(order, facts);
  const all = hasEnded(order)
    ? []
    : order.refunds.map((it) => ({ ...it, fault: it.fault ?? refundFaults[it.id] ?? null }));
  const made = all.filter(({ state, fault }) => state === 'SUCCEEDED' && fault);
  const holds = Object.entries({
    operator: heldByOperator,
    awaiting_fault:
      (hasEnded(order) && !decision) ||
      all.some(({ adopted, state, fault }) => adopted && state !== 'FAILED' && !fault),
    capture_failed: !decision && facts.captureFailed && !facts.captured,
    refund_pending: all.some(({ state }) => state === 'REQUESTED' || state === 'APPROVED'),
    no_terms: earning && !rates,
  }).flatMap(([reason, applies]) => (applies ? [reason] : []));

  const split = rates && saleOf(order, rates);
  const payable = holds.length === 0 && earning !== undefined;
  const standing = {
    ...idle,
    payable,
    net: split ? afterRefunds(order, split, made).net : null,
    sale: earning && split && { ...earning, split },
    refunds: earning?.fundedBy === 'card' && split ? made : [],
  };
  if (facts.paid) return { ...standing, state: 'COMPLETED' };
  if (holds[0]) return { ...standing, state: 'HOLD', holdReason: holds[0], needsTerms: holds.includes('no_terms') };
  return { ...standing, state: payable ? 'READY' : 'OPEN' };
}
