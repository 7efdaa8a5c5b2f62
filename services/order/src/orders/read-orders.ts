import {
  LAST_ORDER_ID,
  cardAction,
  deliveryAddress,
  deliveryContact,
  id,
  orderAwaitsStore,
  orderBill,
  orderId,
  orderVersions,
} from '@tiffin/contracts';
import {
  OPERATOR,
  actsFor,
  answers,
  namedObject,
  notFound,
  page,
  pageOf,
  pageQuery,
  route,
  sagasOf,
  type Caller,
  type Queries,
} from '@tiffin/kit';
import { z } from 'zod';
import { taxesOf } from '../pricing/taxes.ts';
import { findOrder, ordersBefore, versionsOf, type OrderRow } from './order-table.ts';
import { orderView, viewOf } from './order-view.ts';
import { hasEnded, isWaitingForCardholder } from './order.ts';

export const orderParams = z.object({ id: orderId });

/** Someone else's order is answered like one that does not exist. */
export async function orderFor(db: Queries, caller: Caller, wanted: string): Promise<OrderRow> {
  const order = await findOrder(db, wanted);
  if (order && actsFor(caller, 'customer', order.consumerId)) return order;
  throw notFound(`order ${wanted}`);
}

const sagaView = namedObject('Saga', {
  id: z.string(),
  name: z.string(),
  phase: z.string(),
  startedAt: z.date(),
  endedAt: z.date().nullable(),
  history: z.array(
    z.object({
      step: z.string(),
      action: z.enum(['run', 'undo', 'abort']),
      sentAt: z.string(),
      answeredAt: z.string().optional(),
      refusal: z.string().optional(),
    }),
  ),
});

export const readOrders = [
  route({
    method: 'GET',
    path: '/api/orders',
    summary: 'List your orders, newest first',
    roles: ['customer'],
    query: pageQuery(orderId).extend({ consumerId: id.optional().describe('For an operator') }),
    response: pageOf(orderView),
    async handle({ db, caller, service, query: { cursor = LAST_ORDER_ID, limit, consumerId } }) {
      const orders = await ordersBefore(db, caller.role === OPERATOR ? consumerId : caller.id, cursor, limit + 1);
      return page(
        orders.map((order) => viewOf(order, service)),
        limit,
        (order) => order.id,
      );
    },
  }),
  route({
    method: 'GET',
    path: '/api/orders/:id',
    summary: 'Read an order',
    roles: ['customer'],
    params: orderParams,
    response: orderView,
    async handle({ db, caller, params, service, trace }) {
      const order = await orderFor(db, caller, params.id);
      if (!isWaitingForCardholder(order)) return viewOf(order, service);
      // The secret stays out of messages, so payment is asked. While it is down, the order is still shown.
      const action = await service.peers.ask(cardAction, { orderId: order.id }, trace).catch(() => null);
      return { ...viewOf(order, service), cardAction: action };
    },
  }),
  route({
    method: 'GET',
    path: '/api/orders/:id/sagas',
    summary: "Read an order's sagas, step by step",
    roles: [],
    params: orderParams,
    response: pageOf(sagaView),
    async handle({ db, caller, params }) {
      const sagas = await sagasOf(db, (await orderFor(db, caller, params.id)).id);
      return { items: sagas.map((saga) => ({ ...saga, phase: saga.state.phase })), next: null };
    },
  }),
  answers(orderVersions, ['settlement'], (db, { orderIds }) => versionsOf(db, orderIds)),
  answers(orderAwaitsStore, ['kitchen'], async (db, { orderId }) => {
    const order = await findOrder(db, orderId);
    return order !== undefined && order.state !== 'APPROVAL_PENDING' && !hasEnded(order) && !order.progress;
  }),
  answers(orderBill, ['notification'], async (db, { orderId }) => {
    const order = await findOrder(db, orderId);
    return order ? { ...order, taxes: taxesOf(order) } : null;
  }),
  answers(deliveryContact, ['delivery'], async (db, query) => (await findOrder(db, query.orderId)) ?? null),
  answers(deliveryAddress, ['delivery'], async (db, query) => {
    const order = await findOrder(db, query.orderId);
    return [order?.address, order?.postcode].filter(Boolean).join(', ') || null;
  }),
];
