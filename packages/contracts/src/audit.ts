// What each service shows an audit. Lists by order are newest first, so that they can be read side by side.
import { auditList } from '@tiffin/kit';
import { z } from 'zod';
import { deliveryState } from './delivery.ts';
import { ticketState } from './kitchen.ts';
import { fault, orderFacts } from './order.ts';
import { paymentState } from './payment.ts';
import { payoutState } from './settlement.ts';
import { id, orderId } from './values.ts';

const int = z.int();
const quantities = z.array(z.object({ itemId: z.string(), quantity: int }));
const byOrder = z.object({ id: orderId });

export const auditOrders = auditList(
  'orders',
  'List orders with the stock that they hold',
  byOrder.extend({
    ...orderFacts.omit({ orderId: true }).shape,
    progress: z.string().nullable(),
    lines: quantities,
    claims: z.array(z.object({ itemId: z.string(), quantity: int, reserved: int })),
    sagaRunning: z.boolean(),
  }),
);

export const auditTickets = auditList(
  'tickets',
  'List tickets',
  byOrder.extend({ state: ticketState, lines: quantities }),
);

export const auditDeliveries = auditList(
  'deliveries',
  'List deliveries',
  byOrder.extend({ state: deliveryState, riderId: z.string().nullable() }),
);

export const auditPayments = auditList(
  'payments',
  'List payments with their PaymentIntents',
  byOrder.extend({
    state: paymentState,
    authorized: int,
    captured: int,
    refunded: int,
    captureFailed: z.boolean(),
    calling: z.boolean(),
    intentIds: z.array(z.string()),
  }),
);

export const auditOrderPoints = auditList(
  'order-points',
  "List what each order did to its consumer's points",
  byOrder.extend({ spent: int, earned: int }),
);

export const auditSettlements = auditList(
  'settlements',
  'List settlements with their sums in the ledger and on the statement',
  byOrder.extend({
    orderVersion: int.nullable(),
    captured: z.boolean(),
    captureFailed: z.boolean(),
    riderId: z.string().nullable(),
    fault: fault.nullable(),
    rates: z.object({ commissionBp: int, vatBp: int }).nullable(),
    accounts: z.record(z.string(), int),
    onStatement: int,
  }),
);

export const auditStock = auditList(
  'stock',
  "List each store's limited items",
  z.object({ id, items: z.array(z.object({ itemId: z.string(), supplied: int, available: int, claimed: int })) }),
);

export const auditCoupons = auditList(
  'coupons',
  'List coupons with their uses',
  z.object({ id, used: int, orders: int }),
);

export const auditPoints = auditList(
  'points',
  "List consumers' points, without credits",
  z.object({ id, points: int, fromOrders: int }),
);

export const auditBalances = auditList(
  'balances',
  "List stores' balances in the ledger, beside their unpaid lines",
  z.object({ id, inLedger: int, unpaidLines: int, creditsPending: z.boolean() }),
);

export const auditPayouts = auditList(
  'payouts',
  'List payouts with their lines',
  z.object({
    id: z.guid(),
    state: payoutState,
    amount: int,
    reversed: int,
    destination: z.string(),
    transferId: z.string().nullable(),
    lines: int.nullable().describe('Null for a transfer that an operator booked'),
    inLedger: int,
  }),
);

const credit = z.object({ id: z.guid(), consumerId: z.string(), amount: int });

export const auditCreditsGiven = auditList(
  'credits-given',
  'List credits as settlement has them',
  credit.extend({ state: z.enum(['PENDING', 'DONE', 'REFUSED']), inLedger: int }),
);

export const auditCreditsReceived = auditList('credits-received', 'List credits as consumers have them', credit);

// Stripe's own lists, newest first, passed on by the services that hold its key.

export const stripeId = z.string().regex(/^\w{1,255}$/);

export const stripeRefund = z.object({
  id: stripeId,
  created: int,
  intentId: z.string(),
  status: z.string(),
  amount: int,
});
export type StripeRefund = z.infer<typeof stripeRefund>;

export const stripeIntent = z.object({
  id: stripeId,
  created: int,
  orderId: z.string().nullable(),
  held: int,
  captured: int,
});
export type StripeIntent = z.infer<typeof stripeIntent>;

export const stripeTransfer = z.object({
  id: stripeId,
  group: z.string().nullable(),
  destination: z.string(),
  amount: int,
  reversed: int,
  toStore: z.boolean().describe('False if no store has that account, or an operator has dismissed the transfer'),
});
export type StripeTransfer = z.infer<typeof stripeTransfer>;
