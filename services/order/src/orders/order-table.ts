import { json, type Queries, type Tx } from '@tiffin/kit';
import type { Order } from './order.ts';

export const findOrder = (db: Queries, id: string): Promise<Order | undefined> =>
  db.first`select * from orders where id = ${id}`;

export const loadOrder = (db: Queries, id: string): Promise<Order> => db.one`select * from orders where id = ${id}`;

const LAST_ID = 'ffffffff-ffff-ffff-ffff-ffffffffffff';

/** Newest first: order IDs grow with time. */
export function ordersBefore(
  db: Queries,
  consumerId: string | undefined,
  limit: number,
  id = LAST_ID,
): Promise<Order[]> {
  return consumerId === undefined
    ? db.all`select * from orders where id < ${id} order by id desc limit ${limit}`
    : db.all`select * from orders where consumer_id = ${consumerId} and id < ${id} order by id desc limit ${limit}`;
}

export const insertOrder = (tx: Tx, order: Order): Promise<void> => tx.one`
  insert into orders (id, version, state, consumer_id, store_id, lines, address, note, coupon,
                      subtotal, delivery_fee, discount, total, placed_at)
  values (${order.id}, ${order.version}, ${order.state}, ${order.consumerId}, ${order.storeId}, ${json(order.lines)},
          ${order.address}, ${order.note}, ${order.coupon},
          ${order.subtotal}, ${order.deliveryFee}, ${order.discount}, ${order.total}, ${order.placedAt})`;

export const updateOrder = (tx: Tx, order: Order): Promise<void> => tx.one`
  update orders set version = ${order.version}, state = ${order.state}, reason = ${order.reason} where id = ${order.id}`;
