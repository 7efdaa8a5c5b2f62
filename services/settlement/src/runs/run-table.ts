import { amount } from '@tiffin/contracts';
import { json, namedObject, type Queries, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import { payeeIds } from '../ledger/payee.ts';
import { payeeHold } from '../payouts/held-payees.ts';

const STAGES = ['reconciling', 'claiming', 'transferring', 'done'] as const;

export const runSummary = namedObject('RunSummary', {
  id: z.guid(),
  state: z.enum(['RUNNING', 'DONE']),
  stage: z
    .enum(STAGES)
    .describe('Reconciling needs Stripe and the order service, claiming the latter, and transferring Stripe'),
  night: z.string().nullable().describe('The local date of a nightly run, and null for a manual one'),
  cutoff: z.date(),
  paid: z.int().describe('What its payouts have transferred, less what was reversed'),
  failedAmount: amount.describe('The sum of its payouts that failed'),
  unfundedAmount: amount.describe('The sum of its payouts that wait for funds at Stripe'),
  unconfirmedAmount: amount.describe('The sum of its payouts by bank that wait for their confirmation'),
  skippedAmount: amount.describe('What it would have paid to the payees that it passed over'),
  heldOrders: z
    .int()
    .nullable()
    .describe('Unpaid orders from before the cut-off that were on hold. Null until it has made its payouts.'),
  heldAmount: z.int().nullable(),
  deferredOrders: z.int().describe('Payable orders left for the next run, since an event of theirs is not applied yet'),
  startedAt: z.date(),
  endedAt: z.date().nullable(),
});
type Run = z.infer<typeof runSummary>;

export const skippedPayee = namedObject('SkippedPayee', {
  ...payeeIds.shape,
  reason: z.enum([...payeeHold.options, 'pending_credit', 'no_terms', 'no_account']),
  amount,
});
export type SkippedPayee = z.infer<typeof skippedPayee>;

export const runKey = (runId: string): string => `run/${runId}`;

/** Newest first. */
export const findRuns = (db: Queries, ids: string[]): Promise<Run[]> => db.all`
  select *, case stage when 'done' then 'DONE' else 'RUNNING' end as state,
         (select coalesce(sum(amount), 0) from skipped_payees where run_id = runs.id) as skipped_amount
  from runs, lateral (
    select coalesce(sum(amount - reversed) filter (where state in ('PAID', 'REVERSED')), 0) as paid,
           coalesce(sum(amount) filter (where state = 'FAILED'), 0) as failed_amount,
           coalesce(sum(amount) filter (where funds = 'lacking'), 0) as unfunded_amount,
           coalesce(sum(amount) filter (where state = 'PENDING' and method = 'bank'), 0) as unconfirmed_amount
    from payouts where run_id = runs.id) as totals
  where id = any(${ids}::uuid[]) order by id desc`;

/** Newest first. */
export async function listRuns(db: Queries, before: string, limit: number): Promise<Run[]> {
  const runs = await db.all<{ id: string }>`select id from runs where id < ${before} order by id desc limit ${limit}`;
  return findRuns(
    db,
    runs.map((run) => run.id),
  );
}

export const skippedPayeesOf = (db: Queries, runId: string): Promise<SkippedPayee[]> =>
  db.all`select * from skipped_payees where run_id = ${runId} order by payee`;

export const noteSkipped = (tx: Tx, runId: string, payees: SkippedPayee[]): Promise<number> => tx.run`
  insert into skipped_payees (run_id, store_id, rider_id, reason, amount)
  select ${runId}, * from jsonb_to_recordset(${json(payees)})
    as ("storeId" text, "riderId" text, reason text, amount bigint)`;

export const endClaiming = (tx: Tx, runId: string): Promise<void> => tx.one`
  update runs set stage = 'transferring', (held_orders, held_amount) = (
    select count(*), coalesce(sum(held_amount), 0) from settlements
    where hold_reason is not null and not settlement -> 'facts' ? 'paid'
      and coalesce(settlement #>> '{facts,order,deliveredAt}', settlement #>> '{facts,order,placedAt}')::timestamptz < cutoff)
  where id = ${runId}`;
