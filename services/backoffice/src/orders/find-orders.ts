import {
  deliveryState,
  holdReason,
  id,
  orderState,
  paymentState,
  settlementState,
  ticketState,
} from '@tiffin/contracts';
import { namedObject, type Queries } from '@tiffin/kit';
import { z } from 'zod';
import { meaningsOf } from './search-orders.ts';

export const orderRow = namedObject('OrderRow', {
  orderId: z.string(),
  storeId: z.string(),
  consumerId: z.string().nullable().describe('Null for an order of version 0.1, until it has been filled in'),
  storeName: z.string().nullable(),
  storeOpen: z.boolean().nullable(),
  placedAt: z.date(),
  total: z.int(),
  state: orderState,
  reason: z.string().nullable(),
  payment: paymentState.nullable(),
  cooking: ticketState.nullable().describe('Null until the store is offered the order'),
  delivery: deliveryState.nullable(),
  settlement: settlementState,
  holdReason: holdReason.nullable().describe('The first of `holds`'),
  holds: z.array(holdReason),
  heldAmount: z.int(),
  refundRequested: z.boolean(),
});
type OrderRow = z.infer<typeof orderRow>;

const flag = z.enum(['true', 'false']).transform((text) => text === 'true');
const time = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })])
  .refine((text) => text >= '1970', 'expected a time after 1970');

export const filters = z
  .object({
    search: z
      .string()
      .trim()
      .max(200)
      .describe("An order's ID or its last six characters, a customer's or store's ID, or a part of a store's name"),
    searchConsumers: z
      .string()
      .transform((text) => text.split(' ').filter(Boolean))
      .pipe(z.array(id).max(50))
      .describe('Up to 50 customers whose orders `search` finds too, as IDs with spaces between'),
    consumerId: id,
    storeId: id,
    storeOpen: flag,
    state: orderState,
    payment: paymentState,
    cooking: ticketState,
    delivery: deliveryState,
    settlement: settlementState,
    holdReason: holdReason.describe('Held for this reason, alone or among others'),
    refundRequested: flag,
    from: time.describe('Placed from this local date or instant'),
    to: time.describe('Placed up to the end of this local date, or before this instant'),
  })
  .partial();

const COLUMNS = {
  consumerId: 'consumer_id',
  storeId: 'store_id',
  storeOpen: 'stores.open',
  state: 'state',
  payment: 'payment',
  cooking: 'cooking',
  delivery: 'delivery',
  settlement: 'settlement',
  refundRequested: 'refund_requested',
} as const;

const HOLDS = `case when hold_reason is null then '{}' else hold_reason || later_holds end`;

export const sort = z.enum(['-placedAt', 'placedAt', '-heldAmount', 'heldAmount']);

/** The last row's held amount, or its time in milliseconds, and its ID. Later changes never shift a page. */
export const position = z.tuple([z.int().min(-1e14).max(1e14), z.guid()]);

export const positionOf = (row: OrderRow, by: z.infer<typeof sort>): z.infer<typeof position> => [
  by.endsWith('heldAmount') ? row.heldAmount : row.placedAt.getTime(),
  row.orderId,
];

type Search = z.infer<typeof filters> & { sort: z.infer<typeof sort>; cursor?: z.infer<typeof position> };

/** Only the filters that were given go into the SQL, so that each search gets the plan that suits it. */
export async function findOrders(db: Queries, search: Search, limit: number, zone: string): Promise<OrderRow[]> {
  const values: unknown[] = [];
  const given = (value: unknown): string => `$${values.push(value)}`;
  const instant = (text: string, days: 0 | 1): string =>
    text.includes('T')
      ? given(new Date(text))
      : `(${given(text)}::date + ${days})::timestamp at time zone ${given(zone)}`;

  const conditions = ['order_version > 0'];
  for (const [name, column] of Object.entries(COLUMNS)) {
    const value = search[name as keyof typeof COLUMNS];
    if (value !== undefined) conditions.push(`${column} = ${given(value)}`);
  }
  if (search.search) {
    const meanings = await meaningsOf(db, search.search, search.searchConsumers);
    conditions.push(`(${meanings.map(([column, any]) => `${column} = any(${given(any)})`).join(' or ')})`);
  }
  if (search.holdReason) conditions.push('hold_reason is not null', `${given(search.holdReason)} = any(${HOLDS})`);
  if (search.from) conditions.push(`placed_at >= ${instant(search.from, 0)}`);
  if (search.to) conditions.push(`placed_at < ${instant(search.to, 1)}`);

  const byAmount = search.sort.endsWith('heldAmount');
  const column = byAmount ? 'held_amount' : 'placed_at';
  const [direction, after] = search.sort.startsWith('-') ? ['desc', '<'] : ['asc', '>'];
  if (search.cursor) {
    const [value, orderId] = search.cursor;
    conditions.push(`(${column}, order_id) ${after} (${given(byAmount ? value : new Date(value))}, ${given(orderId)})`);
  }
  const text = `
    select orders.*, ${HOLDS} as holds, stores.name as store_name, stores.open as store_open
    from orders left join stores on stores.id = store_id
    where ${conditions.join(' and ')}
    order by ${column} ${direction}, order_id ${direction} limit ${given(limit)}`;
  return (await db.execute({ text, values })).rows as OrderRow[];
}
