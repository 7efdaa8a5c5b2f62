import { LAST_ORDER_ID, auditCoupons, auditOrders, auditStock } from '@tiffin/contracts';
import { listForAudit } from '@tiffin/kit';
import { factsOf } from './orders/order-facts.ts';
import type { Order } from './orders/order.ts';

type Row = Order & { claims: { itemId: string; quantity: number; reserved: number }[]; sagaRunning: boolean };

export const auditRoutes = [
  listForAudit(auditOrders, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select id from orders where id < ${id} order by id desc limit ${limit}`,
    async read(db, ids) {
      const rows = await db.all<Row>`
        select *, exists (select from kit.sagas where key = orders.id::text and ended_at is null) as saga_running,
               array(select json_build_object('itemId', item_id, 'quantity', quantity, 'reserved', reserved)
                     from stock_claims where order_id = orders.id order by item_id) as claims
        from orders where id = any(${ids}::uuid[])`;
      return rows.map((row) => ({ ...row, ...factsOf(row) }));
    },
  }),
  listForAudit(auditStock, {
    idsAfter: (db, id = '', limit) =>
      db.all`select distinct store_id as id from stock where store_id > ${id} order by id limit ${limit}`,
    read: (db, ids) => db.all`
      select store_id as id, json_agg(json_build_object(
        'itemId', item_id, 'supplied', supplied, 'available', available,
        'claimed', (select coalesce(sum(quantity), 0) from stock_claims
                    where store_id = stock.store_id and item_id = stock.item_id)) order by item_id) as items
      from stock where store_id = any(${ids}) group by store_id`,
  }),
  listForAudit(auditCoupons, {
    idsAfter: (db, id = '', limit) =>
      db.all`select code as id from coupons where code > ${id} order by code limit ${limit}`,
    read: (db, ids) => db.all`
      select code as id, used,
             (select count(*) from orders where coupon is not null and coupon ->> 'code' = code
                and state in ('APPROVAL_PENDING', 'APPROVED', 'REVISION_PENDING', 'CANCEL_PENDING')) as orders
      from coupons where code = any(${ids})`,
  }),
];
