import {
  auditDeliveries,
  auditOrderPoints,
  auditOrders,
  auditPayments,
  auditSettlements,
  auditTickets,
} from '@tiffin/contracts';
import { unlessEqual, type Difference } from './check.ts';
import { ledgerDifferences } from './ledger-rules.ts';
import type { ItemOf, Joined } from './lists.ts';

export const ORDER_LISTS = {
  order: auditOrders,
  ticket: auditTickets,
  payment: auditPayments,
  delivery: auditDeliveries,
  points: auditOrderPoints,
  settlement: auditSettlements,
};

/** What Stripe has for an order. */
export interface Card {
  readonly held: number;
  readonly captured: number;
  readonly charges: number;
  readonly refunded: number;
}

export type OrderView = Joined<typeof ORDER_LISTS> & { readonly card: Card };
type Order = ItemOf<typeof auditOrders>;

const hasEnded = ({ state }: Order): boolean => state === 'REJECTED' || state === 'CANCELED';
const quantitiesOf = (lines: Order['lines']): string => lines.map((it) => `${it.quantity} ${it.itemId}`).join(', ');

function progressOf({ ticket, delivery }: OrderView): string | null | undefined {
  if (ticket?.state === 'AWAITING_ACCEPTANCE') return delivery ? undefined : null;
  if (delivery?.state === 'PICKED_UP') return 'on_the_way';
  if (delivery?.state === 'DELIVERED') return 'delivered';
  const cooked = ticket && ['ACCEPTED', 'COOKING', 'READY'].includes(ticket.state);
  return cooked && delivery && delivery.state !== 'CANCELED' ? ticket.state.toLowerCase() : undefined;
}

function stateDifferences(order: Order, view: OrderView): Difference[] {
  const { ticket, delivery } = view;
  const others = `the ticket is ${ticket?.state ?? 'missing'} and the delivery ${delivery?.state ?? 'missing'}`;
  const detail = `The order is ${order.state}${order.progress ? ` (${order.progress})` : ''}, but ${others}.`;
  if (hasEnded(order)) {
    const withdrawn = order.wasted
      ? ticket?.state === 'WASTED'
      : !ticket || ['REJECTED', 'CANCELED'].includes(ticket.state);
    const riderFree = !delivery || ['CANCELED', 'DELIVERED'].includes(delivery.state);
    return unlessEqual('states_differ', withdrawn && riderFree, true, detail);
  }
  const [ordered, onTicket] = [quantitiesOf(order.lines), quantitiesOf(ticket?.lines ?? order.lines)];
  return [
    ...unlessEqual('states_differ', progressOf(view), order.progress, detail),
    ...unlessEqual('states_differ', onTicket, ordered, `The order has ${ordered}, but the ticket ${onTicket}.`),
  ];
}

const heldBy = ({ payment }: OrderView): number => (payment?.state === 'AUTHORIZED' ? payment.authorized : 0);

function paymentDifferences(order: Order, view: OrderView): Difference[] {
  const { captured = 0, refunded = 0, captureFailed = false } = view.payment ?? {};
  const [held, charged] = [heldBy(view), captured - refunded];
  const granted = order.refunds.filter(({ state }) => state === 'SUCCEEDED' || state === 'APPROVED');
  const owed = order.total - granted.reduce((sum, { amount }) => sum + amount, 0);
  const expected = hasEnded(order) || captureFailed ? [0, 0] : order.progress === null ? [order.total, 0] : [0, owed];
  const detail = `The order calls for ${expected[0]} held and ${expected[1]} charged, but payment has ${held} and ${charged}.`;
  const unheard = order.refunds.find(({ state }) => state === 'APPROVED');
  return [
    ...unlessEqual('payment_differs', `${held} ${charged}`, expected.join(' '), detail),
    ...unlessEqual('payment_differs', unheard, undefined, `The refund ${unheard?.id} is granted, and has no outcome.`),
  ];
}

function cardDifferences(view: OrderView): Difference[] {
  const { captured = 0, refunded = 0 } = view.payment ?? {};
  return Object.entries({ held: heldBy(view), captured, refunded }).flatMap(([name, amount]) => {
    const atStripe = view.card[name as keyof Card];
    return unlessEqual('card_differs', atStripe, amount, `Stripe has ${atStripe} ${name}, but payment has ${amount}.`);
  });
}

function stockDifferences(order: Order): Difference[] {
  const kept = hasEnded(order) && !order.wasted ? [] : order.lines;
  return order.claims.flatMap(({ itemId, quantity, reserved }) => {
    const needed = kept.find((line) => line.itemId === itemId)?.quantity ?? 0;
    const detail = `The order needs ${needed} of ${itemId}, but has taken ${quantity}, with ${reserved} still reserved.`;
    // It may have taken less, if the item was unlimited at the time.
    return unlessEqual('stock_differs', quantity <= needed && reserved === 0, true, detail);
  });
}

function pointsDifferences({ pointsSpent, pointsEarned }: Order, { points }: OrderView): Difference[] {
  const { spent = 0, earned = 0 } = points ?? {};
  const detail = `The order spent ${pointsSpent} points and earned ${pointsEarned}, but consumer has ${spent} and ${earned}.`;
  return unlessEqual('points_differ', spent === pointsSpent && earned === pointsEarned, true, detail);
}

/** Whether a saga, a call or a pending refund is still changing it. If that is overdue, its service says so. */
export const isBusy = ({ order, payment }: OrderView): boolean =>
  Boolean(order?.sagaRunning || payment?.calling || payment?.state === 'REFUND_PENDING');

export function orderDifferences(view: OrderView): Difference[] {
  const { order, card } = view;
  const twice = unlessEqual(
    'charged_twice',
    card.charges > 1,
    false,
    `Stripe has ${card.charges} charges, of ${card.captured} in all.`,
  );
  if (isBusy(view)) return twice;
  if (!order) {
    const holders = Object.keys(ORDER_LISTS).filter((name) => name in view);
    if (card.held > 0 || card.captured > card.refunded) holders.push('money on a card');
    return unlessEqual(
      'unknown_order',
      holders.length,
      0,
      `There is no such order, yet it has: ${holders.join(', ')}.`,
    );
  }
  if (order.state.endsWith('_PENDING'))
    return [{ kind: 'lock_without_saga', detail: `The order is ${order.state}, and no saga is running.` }];
  return [
    ...twice,
    ...stateDifferences(order, view),
    ...paymentDifferences(order, view),
    ...cardDifferences(view),
    ...stockDifferences(order),
    ...pointsDifferences(order, view),
    ...ledgerDifferences(order, view),
  ];
}
