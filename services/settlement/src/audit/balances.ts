import { auditBalances } from '@tiffin/contracts';
import { listForAudit } from '@tiffin/kit';

export const balances = listForAudit(auditBalances, {
  idsAfter: (db, id = '', limit) => db.all`select id from stores where id > ${id} order by id limit ${limit}`,
  // An order's lines are compared with the order, so here only their payouts are looked at.
  read: (db, ids) => db.all`
    select id, payout_account,
           (select payout_account from terms where store_id = stores.id order by id desc limit 1) as account_in_terms,
           (select -coalesce(sum(amount), 0) from ledger where account = 'stores' and owner_id = stores.id)
           + (select coalesce(sum(amount), 0) from credits where store_id = stores.id and state = 'PENDING'
                and exists (select from ledger where credit_id = credits.id and leg = 1)) as in_ledger,
           (select coalesce(sum(net), 0) from lines where store_id = stores.id and payout_id is null) as unpaid_lines,
           array(select json_build_object('id', line.id, 'fault', fault) from lines as line, lateral (select case
             when payout_id is not null and
                  (select store_id = line.store_id and state <> 'FAILED' from payouts where id = payout_id) is not true
               then 'is claimed by no payout to its store'
             when order_id is not null then null
             when (subtotal, store_discount, commission, vat, base) <> (0, 0, 0, 0, net)
               then 'has amounts that only an order has'
             when kind in ('carried_forward', 'brought_forward') then case
               when (net < 0) <> (kind = 'carried_forward') then 'has the wrong sign' end
             when kind = 'credit' then case
               when (select (store_id, state, -amount) = (line.store_id, 'DONE', line.net) from credits
                     where id = substring(reference from '^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$')::uuid) is not true
                 then 'matches no credit' end
             when not exists (
                 select from payouts join ledger as entry on entry.payout_id = payouts.id and entry.leg = 1
                 where transfer_id = reference and payouts.store_id = line.store_id and entry.kind = line.kind
                   and abs(entry.amount) = abs(line.net))
               then 'matches no transfer' end as fault) as judged
             where store_id = stores.id and fault is not null order by line.id + 0 limit 10) as stray_lines,
           array(select reference from lines
                 where store_id = stores.id and kind in ('carried_forward', 'brought_forward')
                 group by reference having sum(net) <> 0 order by reference limit 10) as uneven_carries
    from stores where id = any(${ids})`,
});
