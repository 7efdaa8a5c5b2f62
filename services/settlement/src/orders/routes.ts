import {
  amount,
  bookedResolution,
  fault,
  orderId,
  refundFaults,
  usualRiderPay,
  type OrderFacts,
} from '@tiffin/contracts';
import { Problem, answers, notFound, route, type RouteRequest, type Tx } from '@tiffin/kit';
import { OWNERS } from '@tiffin/store-access';
import { z } from 'zod';
import type { Facts } from './facts.ts';
import { statusOf } from './status.ts';
import { isClaimed } from '../statements/line-table.ts';
import { decideFault, namedFaults, payForWastedRide } from './decide-fault.ts';
import { keepReason } from './erasure.ts';
import { usualPay } from './rider-pay.ts';
import { termsFor } from '../terms/terms-table.ts';
import { findSettlement } from './settlement-table.ts';
import { readSettlement, settlementView } from './settlement-view.ts';
import { updateSettlement } from './update-settlement.ts';

const path = '/api/settlement/orders/:orderId';
const params = z.object({ orderId });
const reason = z.string().trim().min(1).max(500);
const operatorAction = { method: 'POST', roles: [], params, response: settlementView } as const;

const faultBody = z.object({
  fault,
  riderPay: amount.optional().describe('For wasted food whose rider should get less than the usual pay'),
});

function withFault(facts: Facts, named: z.infer<typeof faultBody>, now: Date): Facts {
  const decision = decideFault(facts, named.fault, now, named.riderPay);
  if (!decision.refuse) return decision.state;
  const details = {
    already_decided: `The fault is the ${namedFaults(facts)[0]}'s.`,
    undelivered: 'The order was not delivered. Name its fault with POST /api/orders/:id/resolve.',
    exceeds_rider_pay:
      payForWastedRide(facts) === undefined
        ? 'Only the fault for a cancelled order takes a riderPay.'
        : `riderPay can only be lower than the usual ${payForWastedRide(facts)}.`,
    platform_only: "A capture that differs from the order's total can only be the platform's fault.",
    no_fault_to_decide:
      'Only an order cancelled after cooking began, delivered with a failed or differing capture, or refunded at the processor has a fault.',
  };
  throw new Problem(decision.refuse === 'exceeds_rider_pay' ? 422 : 409, decision.refuse, details[decision.refuse]);
}

async function changeFacts(
  request: RouteRequest<{ orderId: string }>,
  change: (facts: Facts & { order: OrderFacts }, tx: Tx) => Facts | Promise<Facts>,
): ReturnType<typeof readSettlement> {
  const id = request.params.orderId;
  await request.transact(id, (tx) =>
    updateSettlement(tx, id, (facts) => {
      if (!facts.order) throw notFound(`settlement for the order ${id}`);
      return change({ ...facts, order: facts.order }, tx);
    }),
  );
  return readSettlement(request);
}

export const orderRoutes = [
  route({
    method: 'GET',
    path,
    summary: 'Read what an order earns its store, and whether that is held or paid',
    roles: OWNERS,
    params,
    response: settlementView,
    handle: readSettlement,
  }),
  route({
    ...operatorAction,
    path: `${path}/hold`,
    summary: 'Keep an order out of payouts until it is released. The store can read the reason.',
    body: z.object({ reason }),
    handle: (request) =>
      changeFacts(request, async (facts, tx) => {
        if (statusOf(facts).state === 'CANCELED') {
          throw new Problem(409, 'settlement_canceled', 'The order earns the store nothing, so nothing can be held.');
        }
        if (await isClaimed(tx, request.params.orderId)) {
          throw new Problem(409, 'already_paid', 'A payout has already taken this order.');
        }
        return { ...facts, hold: await keepReason(tx, facts.order, request.body.reason) };
      }),
  }),
  route({
    ...operatorAction,
    path: `${path}/release`,
    summary: "Lift an operator's hold. Other holds end with their causes.",
    body: z.object({ reason: reason.optional() }),
    handle: (request) =>
      changeFacts(request, (facts) => {
        const { holds } = statusOf(facts);
        if (facts.hold === undefined && holds.length > 0) {
          throw new Problem(
            409,
            'held_for_cause',
            `No operator holds this order. It is held for: ${holds.join(', ')}.`,
          );
        }
        return { ...facts, hold: undefined };
      }),
  }),
  route({
    ...operatorAction,
    path: `${path}/fault`,
    summary:
      'Say who bears wasted food, a failed or differing capture, or refunds made at the processor. The decision is final.',
    body: faultBody,
    handle: (request) => changeFacts(request, (facts, tx) => withFault(facts, request.body, tx.now)),
  }),
  answers(
    bookedResolution,
    ['order'],
    async (db, query) => (await findSettlement(db, query.orderId))?.facts.order?.undelivered?.resolution ?? null,
  ),
  answers(usualRiderPay, ['order', 'delivery'], async (db, query) => {
    const { order, minRiderPay } = (await findSettlement(db, query.orderId))?.facts ?? {};
    return order ? usualPay(order, { minRiderPay: minRiderPay ?? (await termsFor(db, order))?.minRiderPay }) : null;
  }),
  answers(
    refundFaults,
    ['order'],
    async (db, query) => (await findSettlement(db, query.orderId))?.facts.refundFaults ?? {},
  ),
];
