import { currency } from '@tiffin/contracts';
import { json, newId, type Tx } from '@tiffin/kit';
import { amountStep, largestTransfer } from '@tiffin/stripe';
import { storesWithPendingCredits } from '../credits/credit-table.ts';
import { addLines, post, type NewLine } from '../ledger/ledger-table.ts';
import { heldPayees } from '../payouts/held-payees.ts';
import { insertPayouts, type NewPayout } from '../payouts/payout-table.ts';
import { matchUnknownTransfers } from '../payouts/unknown-transfer-table.ts';
import { divide, type DueLine, type Part, type TransferLimits } from './divide.ts';
import { fromPayee, plainLine } from '../ledger/entry.ts';
import { payeeKey, payeeOf, type PayeeIds } from '../ledger/payee.ts';
import type { PayoutMethod, PayoutTerms } from '../terms/terms.ts';
import { misdatedAfter, type Check, type RunScope } from './check-versions.ts';
import { noteSkipped, type SkippedPayee } from './run-table.ts';

type Claim = Part & Pick<NewPayout, 'id' | 'payee' | 'method' | 'destination' | 'owedSince'>;

interface Due extends PayeeIds {
  readonly terms: PayoutTerms | null;
  readonly owedSince: Date;
  readonly lines: DueLine[];
}

/**
 * A store's order is left out if it has been held, or has changed, since its check. A rider's pay is final once the order
 * is delivered or its fault is named, so from then on only an operator's hold keeps it back.
 */
function dueLines(tx: Tx, run: RunScope, { checkId, payees }: Check): Promise<Due[]> {
  // Subqueries, not joins: a plan that was cached while the tables were empty must still use their keys.
  return tx.all`
    select due.*, (select json_build_object('payoutAccount', payout_account, 'payoutMethod', payout_method)
                   from payees where payee = next.key) as terms
    from unnest(${payees}::text[]) as next (key), lateral (
      select min(store_id) as store_id, min(rider_id) as rider_id, min(due_at) filter (where net > 0) as owed_since,
             json_agg(json_build_object('id', id, 'net', net) order by id) as lines
      from lines, lateral (select case
        when order_id is null then earned_at
        when rider_id is not null then (
          select coalesce(settlement #>> '{facts,order,deliveredAt}', settlement #>> '{facts,order,undelivered,resolution,at}',
                          settlement #>> '{facts,decision,at}',
                          -- A restored kitchen may have forgotten that it cooked, and then no fault is asked for.
                          case when settlement -> 'facts' -> 'order' @> '{"state": "CANCELED", "wasted": false}'
                            then earned_at::text end)::timestamptz
          from settlements where order_id = lines.order_id and not settlement -> 'facts' ? 'hold')
        when (select order_version from settlements where order_id = lines.order_id and payable) =
             (select order_version from cleared_orders
              where run_id = ${run.runId} and check_id = ${checkId} and order_id = lines.order_id) then earned_at
        end as due_at offset 0) as line
      where payee = next.key and payout_id is null
        and (net < 0 or order_id is null or due_at < ${run.cutoff} or due_at > ${misdatedAfter(run)})
    ) as due
    where due.lines is not null`;
}

/** A pair of lines moves what a payout cannot carry to the payee's next one, in this run or a later one. */
function carryingLines(claims: Claim[], at: Date): NewLine[] {
  return claims.flatMap(({ id, payee, carried }, index): NewLine[] => {
    if (carried === 0) return [];
    const next = claims[index + 1];
    const nextId = next && payeeKey(next.payee) === payeeKey(payee) ? next.id : undefined;
    return [
      { ...plainLine(payee, -carried, id, at), kind: 'carried_forward', payoutId: id },
      { ...plainLine(payee, carried, id, at), kind: 'brought_forward', payoutId: nextId },
    ];
  });
}

/** Stores a payout for each claim, and books it. */
async function makePayouts(tx: Tx, runId: string, claims: Claim[]): Promise<void> {
  const lineIds = claims.flatMap((claim) => claim.lineIds);
  const payoutOfLine = Object.fromEntries(claims.flatMap((claim) => claim.lineIds.map((id) => [id, claim.id])));
  const carrying = carryingLines(claims, tx.now);
  const payouts = claims.map(({ lineIds: _lines, carried: _carried, ...claim }): NewPayout => ({
    ...claim,
    runId,
    state: 'PENDING',
    funds: claim.method === 'stripe' ? 'unchecked' : undefined,
  }));
  await Promise.all([
    insertPayouts(tx, payouts, tx.now),
    tx.run`
      update lines set payout_id = (${json(payoutOfLine)}::jsonb ->> id::text)::uuid
      where id = any(${lineIds}::bigint[])`,
    carrying.length > 0 && addLines(tx, carrying),
    post(
      tx,
      claims.map(({ id, payee, amount }) => ({
        kind: 'payout',
        payoutId: id,
        legs: fromPayee(payee, 'payouts', amount),
      })),
    ),
  ]);
}

const limitsOf = (method: PayoutMethod, code: string): TransferLimits =>
  method === 'stripe'
    ? { largest: largestTransfer(code), step: amountStep(code) }
    : { largest: Number.MAX_SAFE_INTEGER, step: 1 };

/**
 * Makes the payouts of the checked payees whose lines add up to more than zero. A payee that is held, has a pending
 * credit or has no account is left out, and the run notes what it was due.
 */
export async function claimLines(tx: Tx, run: RunScope, check: Check): Promise<void> {
  await tx.lock(...check.payees);
  await matchUnknownTransfers(tx);
  const dues = await dueLines(tx, run, check);
  const storeIds = dues.flatMap(({ storeId }) => storeId ?? []);
  const [held, crediting] = await Promise.all([heldPayees(tx, check.payees), storesWithPendingCredits(tx, storeIds)]);
  const claims: Claim[] = [];
  const skipped: SkippedPayee[] = [];
  for (const { storeId, riderId, terms, owedSince, lines } of dues) {
    const payee = payeeOf({ storeId, riderId });
    const parts = divide(lines, limitsOf(terms?.payoutMethod ?? 'bank', currency(tx)));
    const amount = parts.reduce((sum, part) => sum + part.amount, 0);
    const reason = held.get(payeeKey(payee)) ?? (storeId && crediting.has(storeId) ? 'pending_credit' : undefined);
    if (terms?.payoutAccount && !reason) {
      const to = { payee, method: terms.payoutMethod, destination: terms.payoutAccount, owedSince };
      claims.push(...parts.map((part) => ({ ...part, ...to, id: newId() })));
    } else if (amount > 0)
      skipped.push({ storeId, riderId, reason: reason ?? (terms ? 'no_account' : 'no_terms'), amount });
  }
  await noteSkipped(tx, run.runId, skipped);
  await makePayouts(tx, run.runId, claims);
  await tx.run`delete from cleared_orders where run_id = ${run.runId}`;
}
