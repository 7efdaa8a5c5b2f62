import { LAST_ORDER_ID, auditOffers, auditTickets, offersSql } from '@tiffin/contracts';
import { PENDING_TIMERS, listForAudit } from '@tiffin/kit';
import type { z } from 'zod';

export const auditRoutes = [
  listForAudit(auditTickets, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select order_id as id from tickets where order_id < ${id} order by order_id desc limit ${limit}`,
    // A timer that has failed is set later, for its next attempt.
    read: (db, ids) => db.all`
      select order_id as id, version, state, store_id, consumer_id, revision, lines, removals, pickup,
             cancel_cause, acknowledged, to_json(ready_at) as ready_at, to_json(handed_over_at) as handed_over_at,
             to_json(not_collected_at) as not_collected_at,
             exists (select from ${PENDING_TIMERS} where id = order_id::text and name = 'accept-timeout'
                       and (fire_at = accept_by or attempts > 0)) as will_expire,
             (accept_by < now() - interval '1 day') is true as overdue
      from tickets where order_id = any(${ids}::uuid[])`,
  }),
  listForAudit(auditOffers, {
    idsAfter: (db, id = '', limit) => db.all`select id from stores where id > ${id} order by id limit ${limit}`,
    async read(db, ids) {
      const offers = offersSql({ stores: 'stores', items: 'menu_items', groups: 'option_groups' });
      const text = `
        select offer.*, standing, closed_reason, missed_tickets,
               (select count(*) from (
                  select from tickets where (missed_tickets <> 0 or closed_reason is not null)
                    and store_id = stores.id and cancel_cause = 'accept_timeout'
                  order by order_id desc limit 3) as latest) as timed_out_tickets
        from (${offers}) as offer join stores using (id)`;
      return (await db.execute({ text, values: [ids] })).rows as z.infer<typeof auditOffers.item>[];
    },
  }),
];
