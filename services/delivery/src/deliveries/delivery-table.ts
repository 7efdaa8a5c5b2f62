import type { DeliveryState } from '@tiffin/contracts';
import type { Queries, Tx } from '@tiffin/kit';
import type { Delivery } from './delivery.ts';

export const findDelivery = (db: Queries, orderId: string): Promise<Delivery | undefined> =>
  db.first`select * from deliveries where order_id = ${orderId}`;

export const loadDelivery = (db: Queries, orderId: string): Promise<Delivery> =>
  db.one`select * from deliveries where order_id = ${orderId}`;

export const findJobOf = (db: Queries, riderId: string): Promise<Delivery | undefined> =>
  db.first`select * from deliveries where rider_id = ${riderId} and state in ('ASSIGNED', 'PICKED_UP')`;

/** Oldest first: order IDs grow with time. */
export const openDeliveriesAfter = (
  db: Queries,
  states: readonly DeliveryState[],
  orderId: string,
  limit: number,
): Promise<Delivery[]> => db.all`
  select * from deliveries
  where state in ('WAITING', 'ASSIGNED', 'PICKED_UP') and state = any(${states}) and order_id > ${orderId}
  order by order_id limit ${limit}`;

export const saveDelivery = (tx: Tx, it: Delivery): Promise<void> => tx.one`
  insert into deliveries (order_id, version, changed_at, state, rider_id, due_at, ready_at, food_ready, store_late,
                          relieved, failure)
  values (${it.orderId}, ${it.version}, ${it.changedAt}, ${it.state}, ${it.riderId}, ${it.dueAt}, ${it.readyAt},
          ${it.foodReady}, ${it.storeLate}, ${it.relieved}, ${it.failure})
  on conflict (order_id) do update
  set version = excluded.version, changed_at = excluded.changed_at, state = excluded.state,
      rider_id = excluded.rider_id, due_at = excluded.due_at, ready_at = excluded.ready_at,
      food_ready = excluded.food_ready, store_late = excluded.store_late, relieved = excluded.relieved,
      failure = excluded.failure`;
