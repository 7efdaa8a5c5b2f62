import type { Fault, LineUnits, Refund } from '@tiffin/contracts';
import { changeTo, type Decision } from '@tiffin/kit';
import { v5 as uuidFrom } from 'uuid';
import { deliveredAt, hasEnded, type Order, type OrderChange, type OrderRefund } from '../orders/order.ts';
import { overdrawnLine, withoutRequests, worthOf } from '../orders/refund-by-line.ts';
import { shareOf, termsFor, termsForOldApproval } from '../orders/refund-terms.ts';
import { leftToGrant, leftToRequest } from '../orders/refund-totals.ts';

/** The limit per order, since each of its events carries all its refunds. */
export const MAX_REFUNDS = 100;

const refundOf = ({ refunds }: Order, id: string): OrderRefund | undefined => refunds.find((it) => it.id === id);

const without = (order: Order, id: string): Order => ({
  ...order,
  refunds: order.refunds.filter((it) => it.id !== id),
});

const withRefund = (order: Order, changed: OrderRefund): Order => ({
  ...order,
  refunds: refundOf(order, changed.id)
    ? order.refunds.map((refund) => (refund.id === changed.id ? changed : refund))
    : [...order.refunds, changed],
});

export type RefundRefusal = 'not_delivered' | 'disputed' | 'exceeds_total' | 'exceeds_quantity' | 'too_many_refunds';

/** The amount of a request, unless too little is left for it. Units that a coupon paid for are worth 0, and may be named. */
function amountFor(order: Order, named: number | LineUnits[] | undefined): number | undefined {
  const left = leftToRequest(order);
  if (Array.isArray(named)) {
    // Only granted refunds cut it short. An open request may yet be denied, and the units could not be named again.
    const worth = worthOf(order, named).amount;
    const amount = Math.min(worth, leftToGrant(order));
    return amount > left || (amount === 0 && worth > 0) ? undefined : amount;
  }
  return left === 0 || (named ?? left) > left ? undefined : (named ?? left);
}

/** It names an amount, units of lines, or nothing. A request whose ID the order has is a repeat, and changes nothing. */
export function requestRefund(
  order: Order,
  id: string,
  named?: number | LineUnits[],
): Decision<OrderChange, RefundRefusal> {
  if (refundOf(order, id)) return changeTo(order);
  if (!deliveredAt(order)) return { refuse: 'not_delivered' };
  if (order.disputed) return { refuse: 'disputed' };
  const lines = Array.isArray(named) ? named : undefined;
  if (lines && overdrawnLine(order, lines)) return { refuse: 'exceeds_quantity' };
  const amount = amountFor(order, named);
  if (amount === undefined) return { refuse: 'exceeds_total' };
  if (order.refunds.length >= MAX_REFUNDS) return { refuse: 'too_many_refunds' };
  const refund = {
    id,
    amount,
    state: 'REQUESTED',
    fault: null,
    rest: named === undefined || undefined,
    lines,
  } as const;
  return changeTo(withRefund(order, refund), { type: 'RefundRequested' });
}

/** `fault` grants the refund, and null denies it. */
export function decideRefund(
  order: Order,
  refund: OrderRefund,
  fault: Fault | null,
): Decision<OrderChange, 'already_decided' | 'disputed' | 'exceeds_total' | 'exceeds_quantity' | 'store_only'> {
  if (refund.state !== 'REQUESTED') return { refuse: 'already_decided' };
  if (!fault) return changeTo(withRefund(order, { ...refund, state: 'DENIED' }), { type: 'RefundDenied' });
  if (order.disputed) return { refuse: 'disputed' };
  if (refund.removal && fault !== 'store') return { refuse: 'store_only' };
  if (refund.amount > 0 && leftToGrant(order) === 0) return { refuse: 'exceeds_total' };
  // A restored order may have been given back a refund of the same units since the request.
  if (refund.lines && overdrawnLine(withoutRequests(order), refund.lines)) return { refuse: 'exceeds_quantity' };
  const approved = { ...refund, ...termsFor(order, refund), state: 'APPROVED', fault } as const;
  return changeTo(withRefund(order, approved), { type: 'RefundApproved', refundId: refund.id });
}

export const noteDispute = (order: Order, disputed: boolean): OrderChange =>
  order.disputed === disputed
    ? changeTo(order)
    : changeTo({ ...order, disputed }, { type: disputed ? 'DisputeOpened' : 'DisputeClosed' });

/** By refund ID. */
export type Faults = Readonly<Record<string, Fault>>;

/** Adds the faults that settlement has recorded for adopted refunds, since the last refund's share depends on them. */
export const withFaults = (order: Order, faults: Faults): Order => ({
  ...order,
  refunds: order.refunds.map((refund) => ({ ...refund, fault: refund.fault ?? faults[refund.id] ?? null })),
});

/** A refund as payment's events report it. `amount` is what went to the card. */
interface CardRefund {
  readonly refundId: string;
  readonly amount: number;
  readonly dispute?: true;
  readonly granted?: OrderRefund;
}

/**
 * The terms of a refund that was made at the processor. It counts as earlier than any refund that is still on its way
 * to the card, since payment reduces those to what is left after it.
 */
function adopted(order: Order, { refundId: id, amount, dispute }: CardRefund): Refund {
  const earlier = order.refunds.filter(({ state, adopted }) => adopted || state !== 'APPROVED');
  const share = shareOf({ ...order, refunds: earlier }, { amount });
  return { id, amount, card: amount, points: 0, share, state: 'APPROVED', fault: null, adopted: true, dispute };
}

export const adoptRefund = (order: Order, found: CardRefund): OrderChange =>
  refundOf(order, found.refundId)
    ? changeTo(order)
    : changeTo(withRefund(order, adopted(order, found)), { type: 'RefundAdopted' });

/** The refund with the terms that it was made on, even if the order has been restored from before its approval. */
function asMade(order: Order, cardRefund: CardRefund): OrderRefund {
  const [own, others] = [refundOf(order, cardRefund.refundId), without(order, cardRefund.refundId)];
  const approved = cardRefund.granted ?? (own?.state === 'APPROVED' ? own : undefined);
  if (!approved) return adopted(others, cardRefund);
  const refund = { ...own, ...approved, ...(approved.share === undefined && termsForOldApproval(others, approved)) };
  return refund.card === cardRefund.amount ? refund : { ...refund, ...termsFor(others, refund, cardRefund.amount) };
}

/** The customer is still owed a removal's refund that has failed, so a request for it joins the operators' queue. */
function askAgain(order: Order, { id, amount, lines, removal }: OrderRefund): OrderChange {
  if (!removal || hasEnded(order)) return changeTo(order, { type: 'RefundFailed' });
  const again = { id: uuidFrom(`again/${id}`, uuidFrom.URL), amount, lines, removal };
  const asked = refundOf(order, again.id) ? order : withRefund(order, { ...again, state: 'REQUESTED', fault: null });
  return changeTo(asked, { type: 'RefundFailed' }, { type: 'RefundRequested' });
}

/** Records whether a refund reached the card. A failure is final, and may follow a success. */
export function recordRefundResult(order: Order, cardRefund: CardRefund, state: 'SUCCEEDED' | 'FAILED'): OrderChange {
  const known = refundOf(order, cardRefund.refundId);
  if (known?.state === state || known?.state === 'FAILED') return changeTo(order);
  const refund = known?.state === 'SUCCEEDED' ? known : asMade(order, cardRefund);
  const recorded = withRefund(order, { ...refund, state });
  return state === 'FAILED'
    ? askAgain(recorded, refund)
    : changeTo(recorded, { type: 'RefundSucceeded', refundId: refund.id });
}
