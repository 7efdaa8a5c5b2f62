import { afterRemovals, withLineId, type Line, type OrderState, type PriceComponent } from '@tiffin/contracts';
import { changeTo, type Decision } from '@tiffin/kit';
import { sentToCard } from './refund-totals.ts';
import {
  deliveredAt,
  hasEnded,
  hasReached,
  type CancelRequest,
  type Order,
  type OrderChange,
  type OrderEffect,
} from './order.ts';
import { quote, quoteOf, type Quote } from '../pricing/quote.ts';
import { increases, type Quantity } from '../stock/demand.ts';

/** Ends a saga's hold on the order. It checks the state, so that a saga never overwrites what it did not lock. */
function release(order: Order, from: OrderState, state: OrderState, reason: string | null = null): Order {
  if (order.state !== from) throw new Error(`The order ${order.id} is ${order.state}, not ${from}`);
  return { ...order, state, reason, sagaId: null };
}

const giveBack = (items: readonly Quantity[]): OrderEffect =>
  items.length > 0 ? { type: 'returnStock', items } : { type: 'consumeStock' };

const couponBack = ({ coupon }: Order): OrderEffect[] => (coupon ? [{ type: 'returnCoupon', code: coupon.code }] : []);

/**
 * Wasted food is spent, and removed items had run out, so their stock does not come back. The whole charge goes back,
 * which leaves nothing for a refund that was waiting to be sent again.
 */
function canceled(order: Order, from: OrderState, wasted: boolean): OrderChange {
  const unused = wasted ? [] : afterRemovals(order.lines, order.removals).left;
  const refunds = order.refunds.map((it) => (it.state === 'REQUESTED' ? { ...it, state: 'DENIED' as const } : it));
  return {
    state: { ...release(order, from, 'CANCELED', order.cancelRequest?.reason), cancelRequest: null, wasted, refunds },
    events: [{ type: 'OrderCanceled' }],
    effects: [giveBack(increases([], unused)), ...couponBack(order)],
  };
}

// Create

export function newOrder(
  checkout: Quote & Pick<Order, 'id' | 'sagaId' | 'consumerId' | 'storeId' | 'fulfilment' | 'coupon' | 'placedAt'>,
): Order {
  const untouched = { reason: null, cardActionFor: null, cancelRequest: null };
  const unaccepted = {
    progress: null,
    expectedAt: null,
    promisedAt: null,
    removals: [],
    handedOverAt: null,
    undelivered: null,
  };
  return {
    version: 1,
    ...checkout,
    ...untouched,
    ...unaccepted,
    state: 'APPROVAL_PENDING',
    revision: 0,
    wasted: false,
    refunds: [],
    disputed: false,
  };
}

export const approve = (order: Order): OrderChange => ({
  state: release(order, 'APPROVAL_PENDING', 'APPROVED'),
  events: [{ type: 'OrderApproved' }],
  effects: [{ type: 'consumeStock' }],
});

/** Undoing the create also carries out a cancel that was waiting for it. */
export const reject = (order: Order, reason: string): OrderChange =>
  order.cancelRequest
    ? canceled(order, 'APPROVAL_PENDING', false)
    : {
        state: release(order, 'APPROVAL_PENDING', 'REJECTED', reason),
        events: [{ type: 'OrderRejected' }],
        effects: [giveBack(increases([], order.lines)), ...couponBack(order)],
      };

// Revise

export type ReviseRefusal = 'order_busy' | 'order_ended' | 'already_accepted';

/** A revision fails fast on an order that another saga holds. */
export function beginRevision(order: Order, sagaId: string): Decision<OrderChange, ReviseRefusal> {
  if (hasEnded(order)) return { refuse: 'order_ended' };
  if (hasReached(order, 'accepted')) return { refuse: 'already_accepted' };
  if (order.state !== 'APPROVED') return { refuse: 'order_busy' };
  const locked = { ...order, state: 'REVISION_PENDING', sagaId, reason: null, revision: order.revision + 1 } as const;
  return changeTo(locked, { type: 'OrderRevisionRequested' });
}

/** The order takes the quote that its saga carries, which is the one that the card was authorized for. */
export function confirmRevision(order: Order, revision: { lines: Line[]; price?: PriceComponent[] }): OrderChange {
  const lines = revision.lines.map(withLineId);
  const quoted = revision.price ? quoteOf(lines, revision.price) : quote({ ...order, lines });
  return {
    state: { ...release(order, 'REVISION_PENDING', 'APPROVED'), ...quoted },
    events: [{ type: 'OrderRevised' }],
    effects: [giveBack(increases(lines, order.lines))],
  };
}

export const abandonRevision = (order: Order, reason: string): OrderChange => ({
  state: release(order, 'REVISION_PENDING', 'APPROVED', reason),
  events: [{ type: 'OrderRevisionRefused' }],
  effects: [{ type: 'returnStock', items: 'reserved' }],
});

// Cancel

export type CancelRefusal =
  'order_ended' | 'already_delivered' | 'already_cooking' | 'already_picked_up' | 'undelivered';

/** A cancel waits for an order that another saga holds. */
export function requestCancel(order: Order, request: CancelRequest): Decision<OrderChange, CancelRefusal> {
  if (hasEnded(order) || order.undelivered?.resolution?.fault === 'customer') return { refuse: 'order_ended' };
  if (deliveredAt(order)) return { refuse: 'already_delivered' };
  if (request.by === 'customer' && hasReached(order, request.late ? 'on_the_way' : 'cooking'))
    return { refuse: request.late ? 'already_picked_up' : 'already_cooking' };
  if (order.undelivered && request.by !== 'operator') return { refuse: 'undelivered' };
  // Only a customer can be refused, so anyone else's request takes the place of a customer's.
  if (order.cancelRequest && (order.cancelRequest.by !== 'customer' || request.by === 'customer'))
    return changeTo(order);
  return changeTo({ ...order, cancelRequest: request, reason: null }, { type: 'OrderCancelRequested' });
}

/** Food that has left the store is delivered all the same, and settlement holds the order for its fault. */
export const cancelUnpaid = (order: Order): Decision<OrderChange, CancelRefusal> =>
  hasReached(order, 'on_the_way') ? changeTo(order) : requestCancel(order, { by: 'operator', reason: 'payment_lost' });

/** A refund of the whole charge at the processor, before delivery, cancels the order. */
export const cancelIfRefunded = (order: Order): Decision<OrderChange, CancelRefusal> =>
  sentToCard(order) < order.total
    ? changeTo(order)
    : requestCancel(order, { by: 'operator', reason: 'refunded_at_processor' });

/** Gives the order to the cancel that is waiting for it, if there is one and no other saga holds it. */
export function beginCancel(order: Order, sagaId: string): OrderChange | undefined {
  if (order.state !== 'APPROVED' || !order.cancelRequest) return undefined;
  if (order.handedOverAt)
    return changeTo({ ...order, cancelRequest: null, reason: 'already_delivered' }, { type: 'OrderCancelRefused' });
  return changeTo({ ...order, state: 'CANCEL_PENDING', sagaId });
}

export const confirmCancel = (order: Order, wasted: boolean): OrderChange => canceled(order, 'CANCEL_PENDING', wasted);

export function abandonCancel(order: Order, reason: string): OrderChange {
  const cancelRequest = order.cancelRequest?.by === 'customer' ? null : order.cancelRequest;
  return changeTo(
    { ...release(order, 'CANCEL_PENDING', 'APPROVED', reason), cancelRequest },
    { type: 'OrderCancelRefused' },
  );
}
