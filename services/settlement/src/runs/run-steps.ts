import { outsideCall, type OutsideCall, type Tx } from '@tiffin/kit';
import { v7 as uuid } from 'uuid';
import { reconcile } from '../payouts/reconcile.ts';
import { isStale, listTransfers, type TransferPage } from '../payouts/stripe-transfers.ts';
import { checkVersions, type Check, type RunScope } from './check-versions.ts';
import { claimLines } from './claim-lines.ts';
import { finishRuns } from './finish-runs.ts';
import { runKey } from './run-table.ts';

// A run is a chain of outside calls under its own key. Each step asks over the network, then stores the answer and the
// next step in one transaction. So one replica works on a run at a time, and any replica resumes it after a crash.

const CLOCK_SKEW_MS = 60 * 60 * 1000;
/** Stripe lists events for 30 days. After a longer gap, only the transfers themselves show what was reversed. */
const EVENTS_TRUSTED_MS = 25 * 24 * 60 * 60 * 1000;

interface Progress extends RunScope {
  /** Stores are taken in the order of their IDs, and those up to this one are done. */
  readonly afterStore: string;
}

interface ListStep {
  readonly progress: Progress;
  readonly list: 'made' | 'reversed';
  /** In epoch milliseconds. */
  readonly since: number;
  readonly beganAt: string;
  readonly after?: string;
}

async function beginReconciling(tx: Tx, progress: Progress): Promise<void> {
  const { last } = await tx.one<{ last: Date | null }>`select max(reconciled_to) as last from runs`;
  const since = last && tx.now.getTime() - last.getTime() < EVENTS_TRUSTED_MS ? last.getTime() - CLOCK_SKEW_MS : 0;
  reconcileStep.request(tx, runKey(progress.runId), { progress, list: 'made', since, beganAt: tx.now.toISOString() });
}

export const reconcileStep: OutsideCall<ListStep, TransferPage | 'stale'> = outsideCall('reconcile-transfers', {
  async perform({ list, since, after }, attempt) {
    return isStale(attempt) ? 'stale' : listTransfers(attempt.service, list, since, after);
  },
  async record(tx, step, found) {
    const { progress } = step;
    if (found === 'stale') return beginReconciling(tx, progress);
    const { transfers, next } = found;
    const key = runKey(progress.runId);
    await reconcile(tx, transfers);
    if (next) return reconcileStep.request(tx, key, { ...step, after: next });
    if (step.list === 'made') return reconcileStep.request(tx, key, { ...step, list: 'reversed', after: undefined });
    await tx.one`update runs set stage = 'claiming', reconciled_to = ${step.beganAt} where id = ${progress.runId}`;
    claimStep.request(tx, key, progress);
  },
});

export const claimStep: OutsideCall<Progress, Check | 'stale' | undefined> = outsideCall('claim-lines', {
  async perform(progress, attempt) {
    return isStale(attempt) ? 'stale' : checkVersions(attempt.service, progress, progress.afterStore);
  },
  async record(tx, progress, check) {
    const { runId } = progress;
    if (check === 'stale') return beginReconciling(tx, progress);
    if (!check) {
      await tx.one`update runs set stage = 'transferring' where id = ${runId}`;
      return tx.afterCommit(() => tx.service.wake(finishRuns.name));
    }
    await claimLines(tx, progress, check);
    await tx.one`update runs set deferred_orders = deferred_orders + ${check.deferred} where id = ${runId}`;
    claimStep.request(tx, runKey(runId), { ...progress, afterStore: check.storeIds.at(-1) ?? '' });
  },
});

/** Starts a run and gives its ID. A night has one run: a second start makes nothing, and its ID names nothing. */
export async function startRun(tx: Tx, cutoff: Date, night: string | null = null): Promise<string> {
  const runId = uuid();
  await tx.lock(runKey(runId));
  const started = await tx.run`
    insert into runs (id, night, cutoff, stage, started_at)
    values (${runId}, ${night}, ${cutoff}, 'reconciling', ${tx.now}) on conflict (night) do nothing`;
  if (started) await beginReconciling(tx, { runId, cutoff: cutoff.toISOString(), afterStore: '' });
  return runId;
}
