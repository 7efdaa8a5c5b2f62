import type { Canceler } from '@tiffin/contracts';
import { OPERATOR, Problem, actsFor, notFound, route, type RouteRequest } from '@tiffin/kit';
import { STAFF, hasStoreRole } from '@tiffin/store-access';
import { z } from 'zod';
import { changeOrder } from './change-order.ts';
import { isLate, lateCutoff } from './lateness.ts';
import { addRemark, findOrder, loadOrder } from './order-table.ts';
import { orderView, viewOf } from './order-view.ts';
import { orderParams } from './read-orders.ts';
import { requestCancel, type CancelRefusal } from './transitions.ts';

const TOO_LATE: Record<CancelRefusal, string> = {
  order_ended: 'The order has already been rejected, cancelled or resolved.',
  already_cooking: 'The store has started cooking. Until the order is late, only the store or an operator can cancel.',
  already_picked_up: 'A rider has picked the order up. Only the store or an operator can cancel now.',
  undelivered: 'The order could not be delivered, and an operator decides who bears that.',
  already_delivered: 'The order has been delivered. Ask for a refund instead.',
};

/** A member who ordered from their own store is its customer, and so needs no answer from the kitchen. */
async function cancelerOf(request: RouteRequest, id: string): Promise<Canceler> {
  const { caller, db } = request;
  const order = await findOrder(db, id);
  if (!order) throw notFound(`order ${id}`);
  if (caller.role === OPERATOR) return 'operator';
  if (actsFor(caller, 'customer', order.consumerId) && !actsFor(caller, 'store', order.storeId)) return 'customer';
  if (await hasStoreRole(request, order.storeId, 'staff')) return 'store';
  throw notFound(`order ${id}`);
}

export const cancelRoute = route({
  method: 'POST',
  path: '/api/orders/:id/cancel',
  summary: 'Cancel an order. The request is stored at once, and outlasts any outage.',
  roles: ['customer', ...STAFF],
  ownRateLimit: true,
  params: orderParams,
  body: z.object({ reason: z.string().trim().max(500).optional() }),
  status: 202,
  // A store may cancel, and is not shown the customer's details.
  response: orderView.pick({ id: true, version: true, state: true, stage: true, reason: true }),
  async handle(request) {
    const {
      db,
      params: { id },
      body,
      transact,
      service,
    } = request;
    const by = await cancelerOf(request, id);
    await transact(id, async (tx) => {
      const order = await loadOrder(tx, id);
      const late = (by === 'customer' && isLate(order, lateCutoff(tx))) || undefined;
      const decision = requestCancel(order, { by, reason: `canceled_by_${by}`, late });
      if (decision.refuse) throw new Problem(409, decision.refuse, TOO_LATE[decision.refuse]);
      await changeOrder(tx, order, decision);
      if (decision.events.length > 0 && body.reason) await addRemark(tx, id, 'cancel', body.reason);
    });
    return viewOf(await loadOrder(db, id), service);
  },
});
