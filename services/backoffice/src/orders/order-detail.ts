import { orderId } from '@tiffin/contracts';
import { notFound, route } from '@tiffin/kit';
import { z } from 'zod';

const part = (path: string): z.ZodType => z.unknown().describe(`The answer of GET ${path}, or null`);

export const orderDetail = route({
  method: 'GET',
  path: '/api/backoffice/orders/:id',
  summary: 'Read one order from each of its owners, now',
  roles: [],
  params: z.object({ id: orderId }),
  response: z.object({
    orderId: z.string(),
    asOf: z.date(),
    order: part('/api/orders/{id}'),
    sagas: z.unknown().describe('The items of GET /api/orders/{id}/sagas, or null'),
    payment: part('/api/payments/{orderId}'),
    ticket: part('/api/tickets/{orderId}'),
    delivery: part('/api/deliveries/{orderId}'),
    settlement: part('/api/settlement/orders/{orderId}'),
    unavailable: z.array(z.string()).describe('The parts that are null because their owner did not answer'),
  }),
  async handle({ params: { id }, service, trace, http }) {
    const asOf = new Date();
    const unavailable: string[] = [];
    // With the operator's own token, so the back office has no credential that could read an address.
    const read = (name: string, owner: string, path: string): Promise<unknown> =>
      service.peers.readAs(http.request.get('authorization') ?? '', owner, path, trace).catch(() => {
        unavailable.push(name);
        return null;
      });
    const [order, sagas, payment, ticket, delivery, settlement] = await Promise.all([
      read('order', 'order', `/api/orders/${id}`),
      read('sagas', 'order', `/api/orders/${id}/sagas`).then(
        (page) => (page as { items: unknown } | null)?.items ?? null,
      ),
      read('payment', 'payment', `/api/payments/${id}`),
      read('ticket', 'kitchen', `/api/tickets/${id}`),
      read('delivery', 'delivery', `/api/deliveries/${id}`),
      read('settlement', 'settlement', `/api/settlement/orders/${id}`),
    ]);
    if (!order && !unavailable.includes('order')) throw notFound(`order ${id}`);
    return { orderId: id, asOf, order, sagas, payment, ticket, delivery, settlement, unavailable: unavailable.sort() };
  },
});
