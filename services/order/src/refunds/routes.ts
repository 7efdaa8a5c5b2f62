import { MAX_LINES, amount, fault, lineUnits, refundFaults, type Fault, type LineUnits } from '@tiffin/contracts';
import { Problem, invalidField, notFound, noteAction, route, type Queries, type Tx } from '@tiffin/kit';
import { v5 as uuidFrom } from 'uuid';
import { z } from 'zod';
import { changeOrder } from '../orders/change-order.ts';
import { addRemark, loadOrder } from '../orders/order-table.ts';
import { refundView, refundViewsOf } from '../orders/order-view.ts';
import { awaitsHandover, type Order } from '../orders/order.ts';
import { orderFor, orderParams } from '../orders/read-orders.ts';
import { overdrawnLine, unitsLeft } from '../orders/refund-by-line.ts';
import { MAX_REFUNDS, decideRefund, requestRefund, withFaults, type Faults, type RefundRefusal } from './refund.ts';
import { leftToRequest } from '../orders/refund-totals.ts';

const WHY_NOT: Record<RefundRefusal, (order: Order, named: LineUnits[]) => string> = {
  not_delivered: () => 'The order is not known to be delivered, and only a delivered order can be refunded.',
  disputed: () => 'The charge is disputed with the bank, and cannot be refunded until that is decided.',
  exceeds_total: (order) => `${leftToRequest(order)} is left to refund, after earlier refunds and open requests.`,
  exceeds_quantity(order, named) {
    const lineId = overdrawnLine(order, named) ?? '';
    const name = order.lines.find((line) => line.lineId === lineId)?.name;
    return `${unitsLeft(order, lineId)} of ${name} can still be refunded, after earlier refunds and open requests.`;
  },
  too_many_refunds: () => `An order can have at most ${MAX_REFUNDS} refund requests.`,
};

function refundIn<Refund extends { id: string }>({ refunds }: { refunds: Refund[] }, refundId: string): Refund {
  const refund = refunds.find(({ id }) => id === refundId);
  if (!refund) throw notFound(`refund ${refundId}`);
  return refund;
}

const readRefund = async (db: Queries, orderId: string, refundId: string): Promise<z.input<typeof refundView>> =>
  refundIn({ refunds: refundViewsOf(await loadOrder(db, orderId)) }, refundId);

/** Only settlement knows whose fault an adopted refund is, and it is asked outside the transaction. */
class FaultsNeeded extends Error {}

async function storeDecision(
  tx: Tx,
  stored: Order,
  refundId: string,
  fault: Fault | null,
  faults?: Faults,
): Promise<void> {
  if (!faults && stored.refunds.some((it) => it.adopted && !it.fault)) throw new FaultsNeeded();
  const order = withFaults(stored, faults ?? {});
  const refund = refundIn(order, refundId);
  const decision = decideRefund(order, refund, fault);
  if (decision.refuse === 'disputed') throw new Problem(409, decision.refuse, WHY_NOT.disputed(order, []));
  if (decision.refuse === 'exceeds_total') {
    throw new Problem(409, decision.refuse, 'Other refunds have left nothing to give back. Deny this one.');
  }
  if (decision.refuse === 'exceeds_quantity') {
    throw new Problem(409, decision.refuse, 'Another refund has given these items back. Deny this one.');
  }
  if (decision.refuse === 'store_only') {
    throw new Problem(409, decision.refuse, "The store removed these items, so the fault is the store's.");
  }
  if (decision.refuse) throw new Problem(409, decision.refuse, `The refund is already ${refund.state}.`);
  await changeOrder(tx, order, decision);
  noteAction(tx, { amount: refundIn(decision.state, refundId).amount });
}

export const refundRoutes = [
  route({
    method: 'POST',
    path: '/api/orders/:id/refunds',
    summary: "Ask for a refund of a delivered order. It holds the store's money until an operator decides.",
    roles: ['customer'],
    requiresIdempotencyKey: true,
    params: orderParams,
    body: z
      .object({
        reason: z.string().trim().min(1).max(500),
        amount: amount.min(1).optional().describe('Default: all that is left, apart from the tip'),
        lines: z.array(lineUnits).min(1).max(MAX_LINES).optional().describe('In place of `amount`'),
      })
      .refine((it) => !it.lines || it.amount === undefined, {
        path: ['lines'],
        message: 'cannot be named with an amount',
      }),
    status: 202,
    response: refundView,
    async handle({ caller, db, params: { id }, body, transact, idempotencyId }) {
      // The same request gets the same ID even from a restored database, and payment sends each ID once.
      const newId = uuidFrom(`${id}/${idempotencyId}`, uuidFrom.URL);
      const refundId = await transact(id, async (tx) => {
        const order = await orderFor(tx, caller, id);
        const { lines = [] } = body;
        const stray = lines.findIndex(({ lineId }) => !order.lines.some((line) => line.lineId === lineId));
        if (stray >= 0) throw invalidField(`lines.${stray}.lineId`, 'names no line of the order');
        const decision = requestRefund(order, newId, body.lines ?? body.amount);
        if (decision.refuse) {
          const retryAfterSeconds = awaitsHandover(order) ? 1 : undefined;
          throw new Problem(409, decision.refuse, WHY_NOT[decision.refuse](order, lines), { retryAfterSeconds });
        }
        await Promise.all([changeOrder(tx, order, decision), addRemark(tx, id, newId, body.reason)]);
        noteAction(tx, { amount: refundIn(decision.state, newId).amount });
        return newId;
      });
      return readRefund(db, id, refundId);
    },
  }),
  route({
    method: 'POST',
    path: '/api/orders/:id/refunds/:refundId/decision',
    summary: 'Grant or deny a refund',
    roles: [],
    params: orderParams.extend({ refundId: z.guid().toLowerCase() }),
    body: z.discriminatedUnion('approve', [
      z.object({ approve: z.literal(true), fault }),
      z.object({ approve: z.literal(false), fault: fault.nullish() }),
    ]),
    status: 202,
    response: refundView,
    async handle({ caller, db, params: { id, refundId }, body, transact, service, trace }) {
      const decide = (faults?: Faults): Promise<void> =>
        transact(id, async (tx) =>
          storeDecision(tx, await orderFor(tx, caller, id), refundId, body.approve ? body.fault : null, faults),
        );
      await decide().catch(async (error: unknown) => {
        if (!(error instanceof FaultsNeeded)) throw error;
        await decide(await service.peers.ask(refundFaults, { orderId: id }, trace));
      });
      return readRefund(db, id, refundId);
    },
  }),
];
