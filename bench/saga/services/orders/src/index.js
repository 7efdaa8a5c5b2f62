import { defineService, route, saga, serve, startSaga } from 'tiffin/kit';
import { z } from 'zod';
import { applyLoad } from '../../../../load.js';
import { consumer, kitchen, orders, payment } from '../../../contracts.js';
import { orderNumber, steps } from '../../../workload.js';

const createOrder = saga('create-order', { version: 1 })
  .begin('createOrder', { undo: orders.RejectOrder })
  .step('checkCustomer', consumer.CheckCustomer)
  .alongside('createTicket', kitchen.CreateTicket, { undo: kitchen.RejectTicket })
  .pivot('authorize', payment.Authorize)
  .retriable('confirmTicket', kitchen.ConfirmTicket)
  .alongside('approveOrder', orders.ApproveOrder);

const waiting = new Map();
let placed = 0;

/** Resolves once the saga's last step has committed. */
async function placeOrder(db) {
  const order = orderNumber(++placed);
  const key = String(order.id);
  const ended = new Promise((resolve) => waiting.set(order.id, resolve));
  await db.transact(key, async (tx) => {
    await steps.createOrder(tx, order);
    await startSaga(tx, createOrder, { key, data: order });
  });
  await ended;
  waiting.delete(order.id);
}

const lastStep = (step) => async (tx, order) => {
  await step(tx, order);
  tx.afterCommit(() => waiting.get(order.id)());
};

/** The load starts in this process, as DBOS's does in its own. */
const load = route({
  method: 'POST',
  path: '/api/load',
  summary: 'Place orders for a time, and report on them',
  roles: [],
  body: z.record(z.string(), z.number()),
  response: z.record(z.string(), z.number()),
  handle: async ({ db, body }) => ({ ...(await applyLoad(() => placeOrder(db), body)), placed }),
});

export default defineService({
  name: 'orders',
  migrations: new URL('../migrations', import.meta.url),
  routes: [load],
  commands: serve(orders, { ApproveOrder: lastStep(steps.approveOrder), RejectOrder: lastStep(steps.rejectOrder) }),
  sagas: [createOrder],
});
