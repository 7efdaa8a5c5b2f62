import { LAST_ORDER_ID, auditDeliveries } from '@tiffin/contracts';
import { listForAudit } from '@tiffin/kit';

export const auditRoute = listForAudit(auditDeliveries, {
  idsAfter: (db, id = LAST_ORDER_ID, limit) =>
    db.all`select order_id as id from deliveries where order_id < ${id} order by order_id desc limit ${limit}`,
  read: (db, ids) => db.all`
    select order_id as id, version, state, rider_id, food_ready, relieved, failure, to_json(changed_at) as changed_at,
           exists (select from riders where id = rider_id and (available or standing = 'suspended')) as rider_online,
           array(select json_build_object('riderId', rider_id, 'endedAt', ended_at, 'outcome', outcome, 'hadFood', had_food)
                 from assignments where order_id = deliveries.order_id order by id) as assignments,
           state = 'ASSIGNED' and greatest(ready_at, changed_at) < now() - interval '1 day' as overdue
    from deliveries where order_id = any(${ids}::uuid[])`,
});
