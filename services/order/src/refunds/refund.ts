import type { Fault, Refund, RefundState } from '@tiffin/contracts';
import { deliveredAt, type Change, type Decision, type Order } from '../orders/order.ts';

/** Each of the order's events carries them all. */
export const MAX_REFUNDS = 100;

const sumOf = ({ refunds }: Order, ...states: RefundState[]): number =>
  refunds.filter(({ state }) => states.includes(state)).reduce((sum, { amount }) => sum + amount, 0);

export const refunded = (order: Order): number => sumOf(order, 'SUCCEEDED');

/** Open requests count, so that together they can never pass the total. */
export const leftToRefund = (order: Order): number => order.total - sumOf(order, 'REQUESTED', 'APPROVED', 'SUCCEEDED');

export type RefundRefusal = 'not_delivered' | 'exceeds_total' | 'too_many_refunds';

export function requestRefund(order: Order, id: string, amount = leftToRefund(order)): Decision<RefundRefusal> {
  if (!deliveredAt(order)) return { refuse: 'not_delivered' };
  if (amount === 0 || amount > leftToRefund(order)) return { refuse: 'exceeds_total' };
  if (order.refunds.length === MAX_REFUNDS) return { refuse: 'too_many_refunds' };
  const refund = { id, amount, state: 'REQUESTED', fault: null } as const;
  return { order: { ...order, refunds: [...order.refunds, refund] }, event: 'RefundRequested' };
}

const withRefund = (order: Order, changed: Refund): Order => ({
  ...order,
  refunds: order.refunds.map((refund) => (refund.id === changed.id ? changed : refund)),
});

/** `fault` grants the refund, and null denies it. */
export function decideRefund(order: Order, refund: Refund, fault: Fault | null): Decision<'already_decided'> {
  if (refund.state !== 'REQUESTED') return { refuse: 'already_decided' };
  if (!fault) return { order: withRefund(order, { ...refund, state: 'DENIED' }), event: 'RefundDenied' };
  return {
    order: withRefund(order, { ...refund, state: 'APPROVED', fault }),
    event: 'RefundApproved',
    refundId: refund.id,
  };
}

/** A failure is final, and may follow a success. */
export function settleRefund(order: Order, id: string, state: 'SUCCEEDED' | 'FAILED'): Change {
  const refund = order.refunds.find((candidate) => candidate.id === id);
  if (!refund) throw new Error(`The order ${order.id} has no refund ${id}`);
  if (refund.state === state || refund.state === 'FAILED') return { order };
  return {
    order: withRefund(order, { ...refund, state }),
    event: state === 'FAILED' ? 'RefundFailed' : 'RefundSucceeded',
  };
}
