import { id } from '@tiffin/contracts';
import { EventStreams, OPERATOR, route, setting, type Job, type ServerEvent, type Service } from '@tiffin/kit';
import { z } from 'zod';
import { lateCutoff } from '../orders/lateness.ts';
import { findOrders } from '../orders/order-table.ts';
import { orderView, viewOf } from '../orders/order-view.ts';
import { latestStamps } from './stamps.ts';

export const streamLimits = setting(
  {
    /** @setting Customers' order streams open in one replica of the order service. */
    TIFFIN_ORDER_STREAMS: z.coerce.number().int().min(1).default(2000),
  },
  (values) => ({ inAll: values.TIFFIN_ORDER_STREAMS, perOwner: 10 }),
);

interface Listener {
  readonly consumerId: string;
  /** Of each order, as it was last sent. */
  sent: Map<string, string>;
}

const listeners = new EventStreams<Listener>();

const POLL_MS = 250;
/** This bounds the orders that are in memory at once. */
const LISTENERS_PER_QUERY = 200;

/** The orders that each listener has not been sent as they now stand, oldest first. They then count as sent. */
async function takeChanges(service: Service, asking: Listener[]): Promise<ServerEvent[][]> {
  const { db } = service;
  const consumerIds = asking.map(({ consumerId }) => consumerId);
  const stamps = await latestStamps(db, consumerIds, lateCutoff(service));
  const changed = asking.map(({ consumerId, sent }) =>
    [...(stamps.get(consumerId) ?? [])].flatMap(([orderId, stamp]) => (sent.get(orderId) === stamp ? [] : [orderId])),
  );
  const orders = changed.some((ids) => ids.length > 0) ? await findOrders(db, changed.flat()) : [];
  const views = new Map(orders.map((order) => [order.id, orderView.parse(viewOf(order, service))]));
  for (const listener of asking) listener.sent = stamps.get(listener.consumerId) ?? new Map<string, string>();
  return changed.map((ids) => ids.map((orderId) => ({ data: views.get(orderId) })));
}

const pushSoon = (service: Service): void => service.wake(pushOrders.name, new Date(Date.now() + POLL_MS));

/** Any replica may change an order, so each looks for the changes of its own listeners. */
export const pushOrders: Job = {
  name: 'push-orders',
  everyMs: 1000,
  async run(service) {
    const waiting = listeners.all.filter(({ stream }) => stream.isReady);
    if (waiting.length > 0) pushSoon(service);
    while (waiting.length > 0) {
      const asking = waiting.splice(0, LISTENERS_PER_QUERY);
      const changes = await takeChanges(service, asking);
      asking.forEach(({ stream }, index) => stream.send(changes[index] ?? []));
    }
  },
};

export const orderStream = route({
  method: 'GET',
  path: '/api/orders/stream',
  summary: 'Follow your latest orders as server-sent events: each as it stands, and again whenever it changes',
  roles: ['customer'],
  query: z.object({ consumerId: id.optional().describe('For an operator') }),
  produces: 'text/event-stream',
  async handle({ caller, query, service, http }) {
    const consumerId = (caller.role === OPERATOR && query.consumerId) || caller.id;
    const listener = listeners.admit(http.response, streamLimits(service), consumerId, { consumerId, sent: new Map() });
    listener.stream.begin((await takeChanges(service, [listener])).flat());
    pushSoon(service);
  },
});
