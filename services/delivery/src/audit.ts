import { LAST_ORDER_ID, auditDeliveries } from '@tiffin/contracts';
import { listForAudit } from '@tiffin/kit';

export const auditRoute = listForAudit(auditDeliveries, {
  idsAfter: (db, id = LAST_ORDER_ID, limit) =>
    db.all`select order_id as id from deliveries where order_id < ${id} order by order_id desc limit ${limit}`,
  read: (db, ids) => db.all`select order_id as id, * from deliveries where order_id = any(${ids}::uuid[])`,
});
