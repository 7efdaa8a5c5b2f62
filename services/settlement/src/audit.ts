import {
  LAST_ORDER_ID,
  auditBalances,
  auditCreditsGiven,
  auditPayouts,
  auditSettlements,
  stripeId,
  stripeTransfer,
} from '@tiffin/contracts';
import { listForAudit, pageAfter, pageOf, pageQuery, route, unavailable } from '@tiffin/kit';
import { listTransfers } from './payouts/stripe-transfers.ts';

export const auditRoutes = [
  listForAudit(auditSettlements, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select order_id as id from settlements where order_id < ${id} order by order_id desc limit ${limit}`,
    read: (db, ids) => db.all`
      select order_id as id, order_version, facts ? 'captured' as captured, facts ? 'captureFailed' as capture_failed,
             facts ->> 'riderId' as rider_id,
             facts -> 'decision' ->> 'fault' as fault, facts -> 'rates' as rates,
             (select coalesce(jsonb_object_agg(account, amount), '{}') from (
                select account, sum(amount) as amount from ledger where entry_id = any(array(
                  select entry_id from ledger where order_id = settlements.order_id and leg = 1))
                group by account) as sums) as accounts,
             (select coalesce(sum(net), 0) from lines where order_id = settlements.order_id) as on_statement
      from settlements, lateral (select settlement -> 'facts' as facts) as known
      where order_id = any(${ids}::uuid[])`,
  }),
  listForAudit(auditBalances, {
    idsAfter: (db, id = '', limit) => db.all`select id from stores where id > ${id} order by id limit ${limit}`,
    read: (db, ids) => db.all`
      select id,
             (select -coalesce(sum(amount), 0) from ledger where account = 'stores' and owner_id = stores.id) as in_ledger,
             (select coalesce(sum(net), 0) from lines where store_id = stores.id and payout_id is null) as unpaid_lines,
             exists (select from credits where store_id = stores.id and state = 'PENDING') as credits_pending
      from stores where id = any(${ids})`,
  }),
  listForAudit(auditPayouts, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select id from payouts where id < ${id} order by id desc limit ${limit}`,
    read: (db, ids) => db.all`
      select *,
             (select coalesce(sum(net), 0) from lines where payout_id = payouts.id having run_id is not null) as lines,
             (select -coalesce(sum(amount), 0) from ledger where account = 'payouts' and entry_id = any(array(
                select entry_id from ledger where payout_id = payouts.id and leg = 1))) as in_ledger
      from payouts where id = any(${ids}::uuid[])`,
  }),
  listForAudit(auditCreditsGiven, {
    idsAfter: (db, id = LAST_ORDER_ID, limit) =>
      db.all`select id from credits where id < ${id} order by id desc limit ${limit}`,
    read: (db, ids) => db.all`
      select *, (select coalesce(sum(amount), 0) from ledger where account = 'stores' and entry_id = any(array(
                   select entry_id from ledger where credit_id = credits.id and leg = 1))) as in_ledger
      from credits where id = any(${ids}::uuid[])`,
  }),
  route({
    method: 'GET',
    path: '/api/audit/stripe-transfers',
    summary: "List Stripe's transfers",
    tag: 'Audit',
    roles: [],
    query: pageQuery(stripeId),
    response: pageOf(stripeTransfer),
    async handle({ db, service, query }) {
      const { transfers, next } = await listTransfers(service, 'made', 0, query.cursor).catch(() => {
        throw unavailable('Stripe');
      });
      const { accounts, dismissed } = await db.one<{ accounts: string[]; dismissed: string[] }>`
        select array(select distinct payout_account from terms
                     where payout_account = any(${transfers.map(({ destination }) => destination)})) as accounts,
               array(select id from unknown_transfers
                     where id = any(${transfers.map(({ id }) => id)}) and resolution = 'dismiss') as dismissed`;
      const items = transfers.map((it) => ({
        ...it,
        toStore: (it.storeId !== null || accounts.includes(it.destination)) && !dismissed.includes(it.id),
      }));
      return { items, next: next ? pageAfter(next) : null };
    },
  }),
];
