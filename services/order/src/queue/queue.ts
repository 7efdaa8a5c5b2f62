// The operators' queue: accepted orders that will not end by themselves.
import { FIRST_ID, orderId } from '@tiffin/contracts';
import { namedObject, page, pageOf, pageQuery, route, storedGauge, type ProblemCheck, type Queries } from '@tiffin/kit';
import { z } from 'zod';
import { DEFAULT_WAIT_MS, MAX_DELAY_MS, lateCutoff } from '../orders/lateness.ts';
import type { Row } from '../orders/order-table.ts';
import { orderView, viewOf } from '../orders/order-view.ts';
import { readOrder } from '../orders/stored-order.ts';

const why = z.enum(['late', 'uncollected', 'undelivered']);
type Why = z.infer<typeof why>;

/** `$1` is the cutoff. The times are those of `isLate`. An order that is being cancelled is its saga's to end. */
const QUEUED = `
  select *, case when undelivered is not null then 'undelivered'
                 when fulfilment = 'pickup' and progress = 'ready' then 'uncollected'
                 else 'late' end as why
  from orders
  where state = 'APPROVED' and handed_over_at is null and undelivered -> 'resolution' is null
    and (undelivered is not null
         or progress is not null and least(coalesce(expected_at, placed_at + interval '${DEFAULT_WAIT_MS} ms'),
                                           promised_at + interval '${MAX_DELAY_MS} ms') <= $1)`;

const select = async <Found>(db: Queries, text: string, ...values: unknown[]): Promise<Found[]> =>
  (await db.execute({ text, values })).rows as Found[];

const queuedOrder = namedObject('QueuedOrder', { why, ...orderView.shape });

export const queueRoute = route({
  method: 'GET',
  path: '/api/order-queue',
  summary: 'List the accepted orders that need an operator, oldest first',
  roles: [],
  query: pageQuery(orderId).extend({ why: why.optional() }),
  response: pageOf(queuedOrder),
  async handle({ db, service, query: { cursor = FIRST_ID, limit, ...query } }) {
    const rows = await select<Row & { why: Why }>(
      db,
      `select * from (${QUEUED}) as queued where why = any($2) and id > $3 order by id limit $4`,
      lateCutoff(service),
      query.why ? [query.why] : why.options,
      cursor,
      limit + 1,
    );
    const views = rows.map((row) => ({ ...viewOf(readOrder(row), service), why: row.why }));
    return page(views, limit, (order) => order.id);
  },
});

export const queueGauge = storedGauge(
  'tiffin_queued_orders',
  'Accepted orders that need an operator: late, uncollected or undelivered.',
  ['why'],
  (service) =>
    select(
      service.db,
      `select why, count(id) as value from unnest($2::text[]) as why left join (${QUEUED}) as queued using (why) group by why`,
      lateCutoff(service),
      why.options,
    ),
);

export const queueProblem: ProblemCheck = async (service) => {
  const [{ count } = { count: 0 }] = await select<{ count: number }>(
    service.db,
    `select count(*) from (${QUEUED}) as queued`,
    lateCutoff(service),
  );
  if (count === 0) return undefined;
  return `${count} ${count === 1 ? 'order needs' : 'orders need'} an operator (see Dispatch in the console)`;
};
