import {
  amount,
  basisPoints,
  deliveryFault,
  holdReason,
  id,
  orderId,
  settlementState,
  storeDiscountOf,
} from '@tiffin/contracts';
import { namedObject, notFound, type RouteRequest } from '@tiffin/kit';
import { hasStoreRole } from '@tiffin/store-access';
import { z } from 'zod';
import { openShortfall, rideOf } from './facts.ts';
import { payOf, topUpOf } from './rider-pay.ts';
import { saleOf } from './sale.ts';
import { NOTHING } from '../ledger/split.ts';
import { refundsOf } from './refunds.ts';
import { statusOf } from './status.ts';
import { ratesFor } from '../terms/terms-table.ts';
import { findSettlement } from './settlement-table.ts';

const priced = z.int().nullable().describe('Null while the store has no terms, and 0 once CANCELED');

export const settlementView = namedObject('Settlement', {
  orderId,
  storeId: id,
  state: settlementState,
  holdReason: z.string().nullable().describe("The first of `holds`, or for an operator's hold the reason given"),
  holds: z.array(holdReason).readonly(),
  fault: deliveryFault.nullable().describe("The order's own, or else that of its last adopted refund"),
  shortfall: z.int().describe("The order's total less what was captured, while that awaits its fault. Otherwise 0."),
  subtotal: amount,
  storeDiscount: amount,
  commissionBp: basisPoints.nullable(),
  commission: priced,
  vat: priced,
  riderTopUp: amount.describe(
    "What the store adds to the delivery fee, to reach its rider's minimum pay. 0 until pickup.",
  ),
  net: priced,
  netAfterRefunds: priced,
  riderPay: amount.describe('For the rider who delivers it or was last to carry it, without the tip. 0 until pickup.'),
});

type View = z.input<typeof settlementView>;

export async function readSettlement(request: RouteRequest<{ orderId: string }>): Promise<View> {
  const { db, env, params } = request;
  const { facts } = (await findSettlement(db, params.orderId)) ?? {};
  const order = facts?.order;
  if (!order || !(await hasStoreRole(request, order.storeId, 'owner')))
    throw notFound(`settlement for the order ${params.orderId}`);

  const { state, holds } = statusOf(facts);
  const rates = facts.rates ?? (await ratesFor(db, env, order));
  const sale = state === 'CANCELED' ? NOTHING : rates && saleOf(order, rates);
  const ride = rideOf(facts);
  const riderTopUp = state === 'CANCELED' ? 0 : topUpOf(order, ride);
  return {
    orderId: order.orderId,
    storeId: order.storeId,
    state,
    holdReason: (holds[0] === 'operator' ? facts.hold : holds[0]) ?? null,
    holds,
    fault:
      facts.namedFault?.fault ??
      order.undelivered?.resolution?.fault ??
      refundsOf(facts).findLast(({ adopted }) => adopted)?.fault ??
      null,
    shortfall: openShortfall(facts),
    subtotal: order.subtotal,
    storeDiscount: storeDiscountOf(order),
    commissionBp: rates?.commissionBp ?? null,
    commission: sale?.commission ?? null,
    vat: sale?.vat ?? null,
    riderTopUp,
    net: sale ? sale.net - riderTopUp : null,
    netAfterRefunds: statusOf({ ...facts, rates }).net,
    riderPay: payOf(order, ride),
  };
}
