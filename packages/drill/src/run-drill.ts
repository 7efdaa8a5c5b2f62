import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { runAudit } from '@tiffin/audit';
import { localStack } from '@tiffin/client';
import { SeededRandom } from '@tiffin/demo';
import { MAIN_SCRIPT } from '@tiffin/system';
import { checkBooks } from './check-books.ts';
import { checkRecord } from './check-record.ts';
import type { FaultContext } from './faults/fault.ts';
import { type InjectedFault, injectFault, probe } from './faults/inject.ts';
import { type FaultKind, FAULTS, scheduleFaults } from './faults/schedule.ts';
import { observe } from './observe.ts';
import { type DrillReport, makeReport, seconds } from './report.ts';
import { DrillStack } from './stack/drill-stack.ts';
import { DuplicateCount } from './stack/duplicate-count.ts';
import { Callers } from './traffic/callers.ts';
import { type Harness, makeHarness } from './traffic/harness.ts';
import { Load } from './traffic/load.ts';
import { openMarket } from './traffic/market.ts';
import { reconcile } from './traffic/settlement-round.ts';

/** Longer than the step timeout, so that an order that will time out is seen to. */
const PATIENCE_MS = 150_000;

interface DrillPlan {
  cdc: boolean;
  seed: number;
  orders: number;
  faults: number;
  keep?: boolean;
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

/** For tests of the drill itself. The command sets none. */
interface DrillHooks {
  mainScript?: string;
  /** Runs once the stack is ready, before the first order. */
  tamper?: (stack: DrillStack) => Promise<unknown>;
  /** In place of the faults that the seed would schedule. */
  faults?: FaultKind[];
  /** How long to wait when nothing moves. */
  patienceMs?: number;
}

async function drill(stack: DrillStack, harness: Harness, plan: DrillPlan, hooks: DrillHooks): Promise<DrillReport> {
  const { cdc, seed, orders, onProgress: say = (): void => {} } = plan;
  const { faults = scheduleFaults(plan), patienceMs = PATIENCE_MS } = hooks;
  const { callers, accepted } = harness;
  const { signal } = callers;
  const pause = (ms: number): Promise<void> => delay(ms, undefined, { signal });
  const duplicates = new DuplicateCount();
  const probing = { callers: new Callers(stack, signal), accepted, duplicates, patienceMs };
  const injections: InjectedFault[] = [];

  await openMarket(callers, orders);
  await probe(probing, new SeededRandom(seed, 'warm-up'));
  const load = new Load(harness, seed, patienceMs);
  for (const [index, kind] of faults.entries()) {
    const play: FaultContext['play'] = (story) => load.include(kind, story);
    const context = { stack, harness, random: new SeededRandom(seed, 'fault', index), signal, pause, play };
    const scheduled = FAULTS[kind];
    const fault = 'prepare' in scheduled ? await load.include(kind, () => scheduled.prepare(context)) : scheduled;
    if (!fault) continue;
    // Each fault has its share of the orders, so that none meets an idle stack.
    const [injected] = await Promise.all([
      pause(Math.min(1000, (5 * orders) / faults.length)).then(() => injectFault(kind, fault, context, probing)),
      load.startUpTo(Math.ceil((orders * (index + 1)) / faults.length)),
    ]);
    injections.push(injected);
    const outcome = `${injected.inFlight} in flight, recovery ${seconds(injected.recoveryMs)}`;
    say(`Fault ${index + 1} of ${faults.length}, ${kind} (${injected.target}): ${outcome}`);
  }
  await load.startUpTo(orders);

  say('Letting the orders end...');
  await load.finish();
  say(`Auditing ${accepted.orders.length} orders...`);
  const operator = await localStack(stack.file.url, stack.folder).as('operator', 'tiffin-drill');
  // The audit waits out work in flight, so the record is checked against a system at rest.
  const audit = await runAudit(operator, { onProgress: say });
  await load.include('last reconciliation', () => reconcile(harness));
  const [observed] = await Promise.all([observe(harness.stripe, operator, accepted), duplicates.read(stack)]);
  const findings = [
    ...checkRecord(accepted, observed),
    ...checkBooks(accepted, observed),
    ...audit.findings,
    ...load.findings,
  ];
  const run = {
    seed,
    cdc,
    seconds: 0,
    findings,
    duplicatesDropped: duplicates.total,
    released: harness.heldCalls.released,
    strikes: injections,
  };
  return makeReport(run, accepted, observed);
}

/** Starts a stack, loads it, breaks it, audits it and, whatever happens, stops it. */
export async function runDrill(plan: DrillPlan, hooks: DrillHooks = {}): Promise<DrillReport> {
  const { cdc, keep = false, onProgress } = plan;
  const startedAt = performance.now();
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, ...(plan.signal ? [plan.signal] : [])]);
  setMaxListeners(0, signal);
  signal.throwIfAborted();
  const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  const stack = new DrillStack(hooks.mainScript ?? MAIN_SCRIPT, cdc);

  async function run(): Promise<DrillReport> {
    onProgress?.(`Starting a stack in ${stack.folder}...`);
    await stack.ready(signal);
    await hooks.tamper?.(stack);
    onProgress?.(`Playing ${plan.orders} orders...`);
    const harness = makeHarness(stack, signal);
    const loops = [harness.watch, harness.heldCalls, harness.riders].map((loop) => loop.run());
    return Promise.race([drill(stack, harness, plan, hooks), ...loops]);
  }

  try {
    const report = await Promise.race([run(), stack.failed, aborted]);
    return { ...report, seconds: Math.round((performance.now() - startedAt) / 1000) };
  } finally {
    // This also thaws whatever is frozen.
    ending.abort();
    onProgress?.(keep ? `Stopping. The data and logs stay in ${stack.folder}` : 'Stopping...');
    await stack.stop({ keep });
  }
}
