import { notesOf, withoutNotes, type Line } from '@tiffin/contracts';
import { json, type Queries, type Tx } from '@tiffin/kit';
import type { SagaStyle } from '../sagas/saga-style.ts';
import type { Order } from './order.ts';
import { readOrder, type Stored } from './stored-order.ts';

type Written = 'address' | 'postcode' | 'phone' | 'note' | 'riderNote';

/** What people wrote. It stays out of the order's events, and goes when the consumer is erased, as do notes on lines. */
interface FreeText extends Readonly<Record<Written, string | null>> {
  /** Reasons given, under `cancel` or a refund's ID. */
  readonly remarks: Readonly<Record<string, string>>;
}

export type OrderRow = Order & FreeText & { readonly sagaStyle: SagaStyle };

export type Row = Stored<OrderRow>;

export async function findOrder(db: Queries, id: string): Promise<OrderRow | undefined> {
  const row = await db.first<Row>`select * from orders where id = ${id}`;
  return row && readOrder(row);
}

export const loadOrder = async (db: Queries, id: string): Promise<OrderRow> =>
  readOrder(await db.one<Row>`select * from orders where id = ${id}`);

export const findOrders = async (db: Queries, ids: readonly string[]): Promise<OrderRow[]> =>
  (await db.all<Row>`select * from orders where id = any(${ids}::uuid[])`).map(readOrder);

/** Newest first. */
export async function ordersBefore(
  db: Queries,
  consumerId: string | undefined,
  id: string,
  limit: number,
): Promise<OrderRow[]> {
  const rows = await (consumerId === undefined
    ? db.all<Row>`select * from orders where id < ${id} order by id desc limit ${limit}`
    : db.all<Row>`select * from orders where consumer_id = ${consumerId} and id < ${id} order by id desc limit ${limit}`);
  return rows.map(readOrder);
}

/** Oldest first. */
export const ordersAfter = async (db: Queries, id: string, limit: number): Promise<OrderRow[]> =>
  (await db.all<Row>`select * from orders where id > ${id} order by id limit ${limit}`).map(readOrder);

export const versionsOf = (db: Queries, ids: readonly string[]): Promise<{ orderId: string; version: number }[]> =>
  db.all`select id as order_id, version from orders where id = any(${ids}::uuid[])`;

/** An erased consumer's order will be rejected, and what they wrote is not kept meanwhile. */
export async function insertOrder(
  tx: Tx,
  order: Order,
  text: Partial<Record<Written, string>>,
  sagaStyle: SagaStyle,
): Promise<OrderRow> {
  const row = await tx.one<Row>`
    insert into orders (id, version, state, saga_id, consumer_id, store_id, fulfilment, lines, coupon,
                        subtotal, delivery_fee, discount, points, tip, total, placed_at, saga_style,
                        address, postcode, phone, note, rider_note, line_notes)
    select ${order.id}, ${order.version}, ${order.state}, ${order.sagaId}, ${order.consumerId}, ${order.storeId},
           ${order.fulfilment}, ${json(withoutNotes(order.lines))}, ${order.coupon}, ${order.subtotal},
           ${order.deliveryFee}, ${order.discount}, ${order.points}, ${order.tip}, ${order.total}, ${order.placedAt},
           ${sagaStyle}, address, postcode, phone, note, rider_note, coalesce(line_notes, '{}')
    from (select) as always
    left join (values (${text.address}::text, ${text.postcode}::text, ${text.phone}::text, ${text.note}::text,
                       ${text.riderNote}::text, ${json(notesOf(order.lines))}::jsonb))
      as written (address, postcode, phone, note, rider_note, line_notes)
      on not exists (select from erased_consumers where id = ${order.consumerId})
    returning *`;
  return readOrder(row);
}

export const saveLineNotes = (tx: Tx, orderId: string, lines: readonly Line[]): Promise<void> =>
  tx.one`update orders set line_notes = ${json(notesOf(lines))} where id = ${orderId}`;

export const updateOrder = (tx: Tx, order: Order): Promise<void> => tx.one`
  update orders
  set version = ${order.version}, state = ${order.state}, saga_id = ${order.sagaId}, reason = ${order.reason},
      lines = ${json(withoutNotes(order.lines))}, subtotal = ${order.subtotal}, discount = ${order.discount},
      points = ${order.points}, total = ${order.total}, revision = ${order.revision},
      card_action_for = ${order.cardActionFor}, cancel_request = ${order.cancelRequest}, progress = ${order.progress},
      handed_over_at = ${order.handedOverAt}, wasted = ${order.wasted}, refunds = ${json(order.refunds)},
      expected_at = ${order.expectedAt}, promised_at = ${order.promisedAt},
      removals = ${json(order.removals)}, undelivered = ${order.undelivered}, disputed = ${order.disputed}
  where id = ${order.id}`;

export const addRemark = (tx: Tx, orderId: string, about: string, text: string): Promise<number> => tx.run`
  update orders set remarks = remarks || ${json({ [about]: text })}
  where id = ${orderId} and not exists (select from erased_consumers where id = consumer_id)`;

export const dropRemark = (tx: Tx, orderId: string, about: string): Promise<number> => tx.run`
  update orders set remarks = remarks - ${about}::text where id = ${orderId} and remarks ? ${about}`;
