import { storeKey } from '@tiffin/contracts';
import { json, type Tx } from '@tiffin/kit';
import { v7 as uuid } from 'uuid';
import { storesWithPendingCredits } from '../credits/credit-table.ts';
import { post } from '../ledger/ledger-table.ts';
import { transferCall } from '../payouts/outcomes.ts';
import { announcePayout, type Payout } from '../payouts/payout-table.ts';
import { heldStores, matchUnknownTransfers } from '../payouts/unknown-transfer-table.ts';
import { toBank } from '../rules/entry.ts';
import type { Check, RunScope } from './check-versions.ts';

/**
 * Makes a payout for each of the checked stores whose lines add up to more than zero, and asks for its transfer.
 * An order that has been held, or has changed, since its check is left out, and so is a store with a pending credit.
 */
export async function claimLines(tx: Tx, { runId, cutoff }: RunScope, { checkId, storeIds }: Check): Promise<void> {
  await tx.lock(...storeIds.map(storeKey));
  await matchUnknownTransfers(tx);
  const [held, crediting] = await Promise.all([heldStores(tx), storesWithPendingCredits(tx, storeIds)]);
  const open = storeIds.filter((storeId) => !held.has(storeId) && !crediting.has(storeId));
  const payoutIds = json(Object.fromEntries(open.map((storeId) => [storeId, uuid()])));

  // Subqueries, not joins: a plan that was cached while the tables were empty must still use their keys.
  const payouts = await tx.all<Payout>`
    with due as (
      select store.id as store_id, (${payoutIds}::jsonb ->> store.id)::uuid as payout_id, taken.*
      from unnest(${open}::text[]) as store (id), lateral (
        select sum(net) as amount, array_agg(id) as line_ids from lines
        where store_id = store.id and payout_id is null and (net < 0 or earned_at < ${cutoff} and (
          order_id is null or
          (select order_version from settlements where order_id = lines.order_id and payable) =
          (select order_version from cleared_orders
           where run_id = ${runId} and check_id = ${checkId} and order_id = lines.order_id)))
      ) as taken
      where taken.amount > 0),
    claimed as (
      update lines set payout_id = (${payoutIds}::jsonb ->> store_id)::uuid
      where id = any(array(select unnest(line_ids) from due)))
    insert into payouts (id, run_id, store_id, destination, amount, state, created_at)
    select payout_id, ${runId}, store_id, (select payout_account from stores where id = store_id), amount, 'PENDING',
           ${tx.now}
    from due returning *`;

  await Promise.all([
    post(
      tx,
      payouts.map(({ id, storeId, amount }) => ({ kind: 'payout', payoutId: id, legs: toBank(storeId, amount) })),
    ),
    tx.run`delete from cleared_orders where run_id = ${runId}`,
  ]);
  for (const payout of payouts) {
    const { id: payoutId, storeId, destination, amount } = payout;
    announcePayout(tx, payout);
    transferCall.request(tx, storeKey(storeId), { payoutId, storeId, destination, amount }, payoutId);
  }
}
