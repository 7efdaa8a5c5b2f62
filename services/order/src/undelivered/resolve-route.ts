import { amount, bookedResolution, deliveryFault, usualRiderPay, type Resolution } from '@tiffin/contracts';
import { Problem, noteAction, route } from '@tiffin/kit';
import { z } from 'zod';
import { changeOrder } from '../orders/change-order.ts';
import { loadOrder } from '../orders/order-table.ts';
import { orderView, viewOf } from '../orders/order-view.ts';
import { awaitsHandover, type Order } from '../orders/order.ts';
import { orderFor, orderParams } from '../orders/read-orders.ts';
import { resolve, type ResolveRefusal } from './undelivered.ts';

function problemFor(refusal: ResolveRefusal, order: Order, usualPay: number, booked?: Resolution): Problem {
  switch (refusal) {
    case 'not_undelivered': {
      const retryAfterSeconds = awaitsHandover(order) ? 1 : undefined;
      return new Problem(409, refusal, 'The order is not known to be undelivered.', { retryAfterSeconds });
    }
    case 'already_decided': {
      const { fault, riderPay = 'as usual' } = order.undelivered?.resolution ?? booked ?? {};
      return new Problem(409, refusal, `It has been resolved as the ${fault}'s fault, with riderPay ${riderPay}.`);
    }
    case 'order_canceled':
      return new Problem(409, refusal, 'The order has been cancelled. Its settlement takes the fault for wasted food.');
    case 'exceeds_rider_pay':
      return new Problem(422, refusal, `riderPay can only be lower than the usual ${usualPay}.`);
  }
}

export const resolveRoute = route({
  method: 'POST',
  path: '/api/orders/:id/resolve',
  summary:
    "Name the fault of an undelivered order. Unless it is the customer's, they get all back. The decision is final.",
  roles: [],
  params: orderParams,
  body: z.object({
    fault: deliveryFault,
    riderPay: amount.optional().describe('For a rider who should get less than the usual pay'),
  }),
  status: 202,
  response: orderView,
  async handle({ caller, db, params: { id }, body, transact, service, trace }) {
    const booked = (await service.peers.ask(bookedResolution, { orderId: id }, trace)) ?? undefined;
    const known = body.riderPay ? await service.peers.ask(usualRiderPay, { orderId: id }, trace) : null;
    await transact(id, async (tx) => {
      const order = await orderFor(tx, caller, id);
      const usualPay = known ?? order.deliveryFee;
      const decision = resolve(order, { ...body, at: tx.now.toISOString() }, booked, usualPay);
      if (decision.refuse) throw problemFor(decision.refuse, order, usualPay, booked);
      await changeOrder(tx, order, decision);
      noteAction(tx, { total: order.total });
    });
    return viewOf(await loadOrder(db, id), service);
  },
});
