import { command, commands, event, events, lookup, mustKnow } from '@tiffin/kit/declare';
import { z } from 'zod';
import { orderSteps } from './choreography.ts';
import { line, lineUnits } from './line.ts';
import { priceComponent } from './price.ts';
import { fulfilment } from './store.ts';
import { amount, basisPoints, byOrder, id, instant, orderId } from './values.ts';

export const orderState = z.enum([
  'APPROVAL_PENDING',
  'APPROVED',
  'REJECTED',
  'REVISION_PENDING',
  'CANCEL_PENDING',
  'CANCELED',
]);
export type OrderState = z.infer<typeof orderState>;

/** Who bears the cost of a refund, or of food that was cooked for a cancelled order. */
export const fault = z.enum(['store', 'platform']);
export type Fault = z.infer<typeof fault>;

/** REQUESTED waits for an operator, and APPROVED for the card processor. SUCCEEDED can still turn to FAILED. */
const refundState = z.enum(['REQUESTED', 'DENIED', 'APPROVED', 'SUCCEEDED', 'FAILED']);
export type RefundState = z.infer<typeof refundState>;

/** `card`, `points` and `share` are fixed when it is approved. A refund that version 0.1 made has none of them. */
export const refund = z.object({
  id: z.guid(),
  amount,
  state: refundState,
  fault: fault.nullable(),
  card: amount.optional().describe('The part of the amount that goes to the card'),
  points: amount.optional().describe('The part of the amount that comes back as points'),
  share: amount.optional().describe("How much of the store's base it reverses, if the fault is the store's"),
  adopted: z.literal(true).optional().describe('It was found at the card processor. Settlement records its fault.'),
  dispute: z
    .literal(true)
    .optional()
    .describe('It is a lost dispute, and so adopted. It fails if that is won after all.'),
  removal: z.literal(true).optional().describe('It is for items that the store took off the order'),
});
export type Refund = z.infer<typeof refund>;

/** With the units that its request named. The order's events leave those out, to stay within a message's size. */
export const refundWithLines = refund.extend({
  lines: z.array(lineUnits).optional().describe('The units that the request named'),
});

/** An order that was not delivered can also be its customer's fault. */
export const deliveryFault = z.enum(['customer', ...fault.options]);
export type DeliveryFault = z.infer<typeof deliveryFault>;

/** An operator's decision on an undelivered order. */
export const resolution = z.object({
  fault: deliveryFault,
  at: instant,
  riderPay: amount.optional().describe('In place of the usual pay, if the operator gave less'),
});
export type Resolution = z.infer<typeof resolution>;

/** A failed delivery, or a pickup order that nobody collected. */
export const undelivered = z.object({
  at: instant,
  reason: z.string().describe("The rider's code, or `not_collected`"),
  resolution: resolution.optional(),
});
export type Undelivered = z.infer<typeof undelivered>;

const undone = z.object({ orderId, failure: z.object({ step: z.string(), reason: z.string() }) });

/** The first and last steps of the order's own sagas. */
export const orderCommands = commands('order', {
  ApproveOrder: command(z.object({ orderId }), byOrder),
  RejectOrder: command(undone, byOrder),
  /** A saga that version 0.1 started has no `price`, and its lines are priced again. */
  ConfirmRevision: command(
    z.object({ orderId, lines: z.array(line), price: z.array(priceComponent).optional() }),
    byOrder,
  ),
  AbandonRevision: command(undone, byOrder),
  ConfirmCancel: command(z.object({ orderId, wasted: z.boolean() }), byOrder),
  AbandonCancel: command(undone, byOrder),
});

/** The whole order as it stands after the event, so a subscriber needs only the latest. */
export const orderFacts = z.object({
  orderId,
  /** Grows by one with each of the order's events. */
  version: z.int(),
  /** When the event was made. A restored database repeats versions, and this tells the later one. */
  changedAt: instant.optional(),
  state: orderState,
  /** A code, never the customer's words. */
  reason: z.string().nullable(),
  storeId: id,
  consumerId: id,
  placedAt: instant,
  /** Read it with `priceOf`. The amounts from `subtotal` to `total` are its totals. */
  price: z.array(priceComponent).optional(),
  subtotal: amount,
  deliveryFee: amount,
  discount: amount,
  storeShareBp: basisPoints,
  /** Points that paid for part of the order. */
  points: amount,
  tip: amount.optional(),
  total: amount,
  /** What the order has taken from, and added to, the consumer's points, after any cancel or refund. */
  pointsSpent: amount,
  pointsEarned: amount,
  /** Set once the order counts as delivered. A cancelled order never does, whatever its rider did. */
  deliveredAt: instant.nullable(),
  /** Cancelled after cooking began. */
  wasted: z.boolean(),
  refunds: z.array(refund),
  undelivered: mustKnow(undelivered).optional(),
  /** The part of the store's base that its removals stand for, whether or not they have been refunded. */
  removedShare: mustKnow(amount).optional(),
  /** The cardholder disputes the charge, and that is not decided yet. */
  disputed: mustKnow(z.literal(true)).optional(),
});
export type OrderFacts = z.infer<typeof orderFacts>;

const changed = event(orderFacts, byOrder);

/** The events that carry the whole order. */
export const orderChanges = {
  OrderPlaced: changed,
  OrderApproved: changed,
  OrderRejected: changed,
  OrderRevisionRequested: changed,
  OrderRevised: changed,
  OrderRevisionRefused: changed,
  OrderCancelRequested: changed,
  OrderCanceled: changed,
  OrderCancelRefused: changed,
  /** The store has taken items off. Their refund follows, or the order's cancel if nothing is left. */
  OrderLinesRemoved: changed,
  OrderDelivered: changed,
  OrderUndelivered: changed,
  /** An operator has named the fault of an undelivered order. Unless it is the customer's, a cancel follows. */
  OrderResolved: changed,
  RefundRequested: changed,
  /** An operator has granted a refund. Payment sends `amount`, the card's part, and answers with its outcome. */
  RefundApproved: event(orderFacts.extend({ refundId: z.guid(), amount }), byOrder),
  RefundDenied: changed,
  /** Version 0.1 does not say which. */
  RefundSucceeded: event(orderFacts.extend({ refundId: z.guid().optional() }), byOrder),
  RefundFailed: changed,
  /** The card processor has a refund that the order lacked. */
  RefundAdopted: changed,
  DisputeOpened: changed,
  /** No dispute is open any more. The order has the refund of a lost one already. */
  DisputeClosed: changed,
  /** Nothing changed. An operator has asked for the order to be announced again, to repair a copy. */
  OrderRepublished: changed,
};

export const orderEvents = events('order', { ...orderChanges, ...orderSteps });

export const MAX_ORDERS_PER_LOOKUP = 1000;

/** Each order's current version. An order that does not exist is left out. */
export const orderVersions = lookup('order', 'versions', {
  query: z.object({ orderIds: z.array(orderId).max(MAX_ORDERS_PER_LOOKUP) }),
  response: z.array(z.object({ orderId, version: z.int() })),
});

const charge = z.object({
  consumerId: id,
  total: amount,
  /** The number of revisions that have been asked for. */
  revision: z.int(),
  /** While it is `placing` or `revising`, a saga has yet to decide on the authorization of that revision. */
  phase: z.enum(['placing', 'revising', 'standing', 'ended']),
  accepted: z.boolean(),
  tip: amount.optional().describe("The part of the total that the order's own refunds leave on the card"),
  refunds: z.array(refundWithLines),
  disputed: z.boolean().optional(),
});
export type OrderCharge = z.infer<typeof charge>;

/** What an order calls for on the card, or null if there is no such order. */
export const orderCharge = lookup('order', 'charge', { query: z.object({ orderId }), response: charge.nullable() });

/** Null once the consumer has been erased. */
export const deliveryAddress = lookup('order', 'address', {
  query: z.object({ orderId }),
  response: z.string().nullable(),
});

/** What else the customer has left for the rider, and what the order pays them. */
export const deliveryContact = lookup('order', 'contact', {
  query: z.object({ orderId }),
  response: z
    .object({
      consumerId: id,
      phone: z.string().nullable(),
      riderNote: z.string().nullable(),
      deliveryFee: amount,
      tip: amount,
    })
    .nullable(),
});

/** Whether the order has been approved, and waits for its store. */
export const orderAwaitsStore = lookup('order', 'awaits-store', {
  query: z.object({ orderId }),
  response: z.boolean(),
});

const bill = z.object({
  storeId: id,
  consumerId: id,
  fulfilment,
  lines: z.array(line.omit({ note: true })),
  price: z.array(priceComponent),
  taxes: z.array(z.object({ taxBp: basisPoints, amount, tax: amount })),
  refunds: z.array(refund),
});
export type OrderBill = z.infer<typeof bill>;

/** What an order costs, without its customer's words. Null if there is no such order. */
export const orderBill = lookup('order', 'bill', { query: z.object({ orderId }), response: bill.nullable() });
