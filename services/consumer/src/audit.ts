import { LAST_ORDER_ID, auditCreditsReceived, auditOrderPoints, auditPoints } from '@tiffin/contracts';
import { listForAudit } from '@tiffin/kit';

export const auditRoutes = [
  listForAudit(auditOrderPoints, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select order_id as id from order_points where order_id < ${id} order by order_id desc limit ${limit}`,
    read: (db, ids) =>
      db.all`select order_id as id, consumer_id, spent, earned from order_points where order_id = any(${ids}::uuid[])`,
  }),
  listForAudit(auditPoints, {
    idsAfter: (db, id = '', limit) => db.all`select id from consumers where id > ${id} order by id limit ${limit}`,
    read: (db, ids) => db.all`
      select id, points, (select coalesce(sum(earned - spent), 0) from order_points where consumer_id = id) as from_orders
      from consumers where id = any(${ids})`,
  }),
  listForAudit(auditCreditsReceived, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select id from credits where id < ${id} order by id desc limit ${limit}`,
    read: (db, ids) => db.all`select * from credits where id = any(${ids}::uuid[])`,
  }),
];
