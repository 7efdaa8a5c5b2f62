import { LAST_ORDER_ID, auditPayouts, auditRuns } from '@tiffin/contracts';
import { PENDING_CALLS, listForAudit } from '@tiffin/kit';

export const payouts = listForAudit(auditPayouts, {
  idsAfter: (db, id = LAST_ORDER_ID, limit) =>
    db.all`select id from payouts where id < ${id} order by id desc limit ${limit}`,
  read: (db, ids) => db.all`
    select *, created_at < now() - interval '1 day' as overdue,
           exists (select from runs where id = run_id) as run_exists,
           (destination, method) in (
             select payout_account, payout_method from terms where store_id = payouts.store_id
             union all select payout_account, payout_method from rider_terms where payee = payouts.payee) is true as in_terms,
           (select coalesce(sum(net), 0) from lines where payout_id = payouts.id) as lines,
           (select input from ${PENDING_CALLS}
            where key in ('payout/' || payouts.id, 'store/' || payouts.store_id)
              and idempotency_key = payouts.id::text limit 1) as call,
           array(select json_build_object('kind', kind, 'account', account, 'ownerId', owner_id, 'amount', sum(amount))
                 from ledger where entry_id = any(array(
                   select entry_id from ledger where payout_id = payouts.id and leg = 1))
                 group by kind, account, owner_id order by kind, account, owner_id) as legs
    from payouts where id = any(${ids}::uuid[])`,
});

export const runs = listForAudit(auditRuns, {
  idsAfter: (db, id = LAST_ORDER_ID, limit) =>
    db.all`select id from runs where id < ${id} order by id desc limit ${limit}`,
  read: (db, ids) => db.all`
    select id, stage, ended_at is not null as ended,
           exists (select from ${PENDING_CALLS} where key = 'run/' || runs.id) as calling,
           (select count(*) from payouts where run_id = runs.id and funds = 'unchecked') as pending_payouts
    from runs where id = any(${ids}::uuid[])`,
});
