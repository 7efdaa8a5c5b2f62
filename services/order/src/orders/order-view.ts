import {
  afterRemovals,
  amount,
  fulfilment,
  linesView,
  openChallenge,
  orderState,
  priceTotals,
  refundWithLines,
  undelivered,
} from '@tiffin/contracts';
import { namedObject } from '@tiffin/kit';
import { z } from 'zod';
import { leftToRequest, refunded } from './refund-totals.ts';
import { taxesOf, taxesView } from '../pricing/taxes.ts';
import { sagaStyle } from '../sagas/saga-style.ts';
import { expectedAtOf, isLate, lateCutoff } from './lateness.ts';
import type { OrderRow } from './order-table.ts';
import { pointsOf } from './order-facts.ts';
import { STAGES, deliveredAt, shownState, stageOf } from './order.ts';

export const refundView = namedObject('Refund', {
  ...refundWithLines.shape,
  reason: z.string().nullable(),
});

export const orderView = namedObject('Order', {
  id: z.string(),
  version: z.int(),
  state: orderState,
  stage: z.enum(STAGES).describe('What to tell the customer'),
  reasonCode: z
    .string()
    .nullable()
    .describe('Why it was rejected or cancelled, or why the last revision or cancel was refused'),
  reasonText: z.string().nullable().describe('Once it is cancelled, what the caller who cancelled it wrote'),
  reason: z.string().nullable().describe('`reasonText` if there is one, and otherwise `reasonCode`'),
  storeId: z.string(),
  consumerId: z.string(),
  fulfilment,
  lines: linesView.describe('As ordered and charged'),
  removedLines: linesView.describe('What the store has taken off since, and refunds'),
  ...priceTotals.shape,
  taxes: taxesView,
  couponCode: z.string().nullable().describe('Its use is given back if the order is rejected or cancelled'),
  pointsSpent: amount.describe('`points`, less what has come back'),
  pointsEarned: amount.describe('At delivery, less what refunds have taken back'),
  pointsTakenBack: amount,
  refunded: amount.describe('To the card and as points'),
  refundable: amount.describe('The most that a new request can ask for'),
  refunds: z.array(refundView),
  disputed: z.boolean().describe('Its charge has an open dispute, so no refund can be asked for or granted'),
  address: z.string().nullable(),
  postcode: z.string().nullable(),
  phone: z.string().nullable(),
  note: z.string().nullable(),
  riderNote: z.string().nullable(),
  placedAt: z.date(),
  expectedAt: z.date().nullable().describe('When the store expects the food to be ready. Null until it accepts.'),
  late: z.boolean().describe('It is `TIFFIN_LATE_AFTER` past that. Its customer can cancel until pickup.'),
  undelivered: undelivered.nullable(),
  sagaStyle,
  cardAction: openChallenge
    .nullish()
    .describe("Set while the card's issuer waits for 3-D Secure. Finish it with Stripe.js."),
});

const reasonTextOf = ({ state, remarks }: OrderRow): string | null => (state === 'CANCELED' && remarks.cancel) || null;

export const refundViewsOf = ({ refunds, remarks }: OrderRow): z.input<typeof refundView>[] =>
  refunds.map((it) => ({ ...it, reason: remarks[it.id] ?? null }));

export const viewOf = (order: OrderRow, scope: Parameters<typeof lateCutoff>[0]): z.input<typeof orderView> => ({
  stage: stageOf(order),
  ...order,
  state: shownState(order),
  reasonCode: order.reason,
  reasonText: reasonTextOf(order),
  reason: reasonTextOf(order) ?? order.reason,
  removedLines: afterRemovals(order.lines, order.removals).removed,
  expectedAt: expectedAtOf(order),
  late: isLate(order, lateCutoff(scope)),
  taxes: taxesOf(order),
  couponCode: order.coupon?.code ?? null,
  ...pointsOf(order),
  refunded: refunded(order),
  refundable: deliveredAt(order) && !order.disputed ? leftToRequest(order) : 0,
  refunds: refundViewsOf(order),
});
