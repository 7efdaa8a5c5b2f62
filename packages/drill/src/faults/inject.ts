import { setTimeout as delay } from 'node:timers/promises';
import type { SeededRandom } from '@tiffin/demo';
import { SAGAS } from '@tiffin/kit';
import { waitForHttp } from '@tiffin/system';
import { type Accepted, isDecided, type SeenOrder } from '../record.ts';
import type { DrillStack } from '../stack/drill-stack.ts';
import type { DuplicateCount } from '../stack/duplicate-count.ts';
import type { Callers } from '../traffic/callers.ts';
import { checkOut, plainBasket } from '../traffic/checkout.ts';
import type { Fault, FaultContext } from './fault.ts';
import type { FaultKind } from './schedule.ts';

/** One order could pass by the replica that was hit, so several are tried. */
const PROBES = 5;
const ENOUGH_IN_FLIGHT = 5;
/** Fewer could all be of types that their reader ignores. */
const ENOUGH_REPEATS = 20;

export interface InjectedFault {
  kind: FaultKind;
  target: string;
  /** Orders with a saga under way as the fault began. */
  inFlight: number;
  lastedMs: number;
  /** From the part's return until new orders were approved. Null if they were not. */
  recoveryMs: number | null;
  /** Whether the fault delivered messages again, and no inbox dropped any. */
  repeatsApplied: boolean;
}

interface Probing {
  /** With connections of their own, so that a probe does not queue behind the load. */
  readonly callers: Callers;
  readonly accepted: Accepted;
  readonly duplicates: DuplicateCount;
  readonly patienceMs: number;
}

/** Waits a little for a moment with orders in flight, and counts them. */
function ordersInFlight({ stack, pause }: FaultContext): Promise<number> {
  return stack.inDatabase('order', async (client) => {
    for (let tries = 0; ; tries++) {
      const { rowCount } = await client.query(`select distinct key from ${SAGAS.text} where ended_at is null`);
      if ((rowCount ?? 0) >= (tries < 50 ? ENOUGH_IN_FLIGHT : 1) || tries === 150) return rowCount ?? 0;
      await pause(10);
    }
  });
}

/** Places new orders, and says whether all were approved in time. */
export async function probe({ callers, accepted, patienceMs }: Probing, random: SeededRandom): Promise<boolean> {
  const approvals = Array.from({ length: PROBES }, async () => {
    const { order } = await checkOut(callers, accepted, plainBasket(random));
    const { state } = await callers.until<SeenOrder>(`/api/orders/${order.id}`, isDecided, 400);
    order.approved = state === 'APPROVED';
    return order.approved;
  });
  const outOfPatience = delay(patienceMs, [false], { signal: callers.signal });
  return (await Promise.race([Promise.all(approvals), outOfPatience])).every(Boolean);
}

async function servicesReady(stack: DrillStack, target: string, signal: AbortSignal): Promise<void> {
  if (!['app', ...stack.services].includes(target)) return;
  for (const { name, url } of stack.parts(target)) await waitForHttp(name, `${url}/readyz`, { signal });
}

/** Most handlers would survive a repeat by their own rules, so outcomes alone cannot show that the inboxes work. */
async function dropsRepeats(
  { stack, pause }: FaultContext,
  { duplicates, patienceMs }: Probing,
  before: number,
): Promise<boolean> {
  const deadline = performance.now() + patienceMs;
  while (duplicates.total === before && performance.now() < deadline) {
    await pause(500);
    await duplicates.read(stack);
  }
  return duplicates.total > before;
}

/** Injects one fault, and resolves when the stack has recovered from it. */
export async function injectFault(
  kind: FaultKind,
  fault: Fault,
  context: FaultContext,
  probing: Probing,
): Promise<InjectedFault> {
  const droppedBefore = probing.duplicates.total;
  const inFlight = await ordersInFlight(context);
  const injectedAt = performance.now();
  const { target, repeated = 0 } = await fault(context);
  const returnedAt = performance.now();
  const recovered = await probe(probing, context.random);
  const recoveryMs = recovered ? Math.round(performance.now() - returnedAt) : null;
  await servicesReady(context.stack, target, context.signal);
  await probing.duplicates.read(context.stack);
  const repeatsApplied = repeated >= ENOUGH_REPEATS && !(await dropsRepeats(context, probing, droppedBefore));
  return { kind, target, inFlight, lastedMs: Math.round(returnedAt - injectedAt), recoveryMs, repeatsApplied };
}
