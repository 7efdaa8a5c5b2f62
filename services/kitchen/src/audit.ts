import { LAST_ORDER_ID, auditOffers, auditTickets } from '@tiffin/contracts';
import { listForAudit } from '@tiffin/kit';

export const auditRoutes = [
  listForAudit(auditTickets, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select order_id as id from tickets where order_id < ${id} order by order_id desc limit ${limit}`,
    // A timer that has failed is set later, for its next attempt.
    read: (db, ids) => db.all`
      select order_id as id, version, state, store_id, consumer_id, revision, lines,
             exists (select from kit.timers where id = order_id::text and name = 'accept-timeout'
                       and (fire_at = accept_by or attempts > 0)) as will_expire,
             (accept_by < now() - interval '1 day') is true as overdue
      from tickets where order_id = any(${ids}::uuid[])`,
  }),
  listForAudit(auditOffers, {
    idsAfter: (db, id = '', limit) => db.all`select id from stores where id > ${id} order by id limit ${limit}`,
    read: (db, ids) => db.all`
      select id, delivery_fee,
             (select md5(coalesce(string_agg(id || ' ' || price, ' ' order by id collate "C"), ''))
              from menu_items where store_id = stores.id) as prices
      from stores where id = any(${ids})`,
  }),
];
