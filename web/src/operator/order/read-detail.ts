import { api, apiPath, ApiProblem, isNotFound, send, type Page } from '../../api.ts';
import type { Order, OrderDetail, Part, Saga } from './order-detail.ts';

const PATIENCE_MS = 3000;

/** Asks each owner, as the back office would. */
async function compose(id: string): Promise<OrderDetail> {
  const unavailable: Part[] = [];
  let asOf = '';
  async function read<Answer>(part: Part, path: string): Promise<Answer | null> {
    try {
      const response = await send(path, { signal: AbortSignal.timeout(PATIENCE_MS) });
      asOf = response.headers.get('date') ?? asOf;
      return (await response.json()) as Answer;
    } catch (error) {
      if (!isNotFound(error)) unavailable.push(part);
      return null;
    }
  }
  const [order, sagas, payment, ticket, delivery, settlement] = await Promise.all([
    read<Order>('order', apiPath`/api/orders/${id}`),
    read<Page<Saga>>('sagas', apiPath`/api/orders/${id}/sagas`),
    read<OrderDetail['payment']>('payment', apiPath`/api/payments/${id}`),
    read<OrderDetail['ticket']>('ticket', apiPath`/api/tickets/${id}`),
    read<OrderDetail['delivery']>('delivery', apiPath`/api/deliveries/${id}`),
    read<OrderDetail['settlement']>('settlement', apiPath`/api/settlement/orders/${id}`),
  ]);
  return { orderId: id, asOf, order, sagas: sagas?.items ?? null, payment, ticket, delivery, settlement, unavailable };
}

/** An order can be read and repaired even while the back office itself is down. */
export async function readDetail(id: string): Promise<OrderDetail> {
  try {
    return await api.get<OrderDetail>(apiPath`/api/backoffice/orders/${id}`);
  } catch (error) {
    const composed = error instanceof ApiProblem && error.status >= 500 ? await compose(id) : undefined;
    if (composed?.asOf) return composed;
    throw error;
  }
}
