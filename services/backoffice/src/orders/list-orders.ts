import { timeZone } from '@tiffin/contracts';
import { page, pageOf, pageQuery, route } from '@tiffin/kit';
import { freshness, readFreshness } from '../freshness.ts';
import { filters, findOrders, orderRow, position, positionOf, sort } from './find-orders.ts';

export const listOrders = route({
  method: 'GET',
  path: '/api/backoffice/orders',
  summary: 'List orders with their payment, cooking, delivery and settlement states',
  roles: [],
  query: pageQuery(position).extend({ ...filters.shape, sort: sort.default('-placedAt') }),
  response: pageOf(orderRow).extend(freshness.shape),
  async handle({ db, query, service }) {
    const fresh = await readFreshness(service);
    const rows = await findOrders(db, query, query.limit + 1, timeZone(service));
    return { ...page(rows, query.limit, (row) => positionOf(row, query.sort)), ...fresh };
  },
});
