import { setTimeout as delay } from 'node:timers/promises';

interface Pace {
  readonly perSecond: number;
  readonly count: number;
  /** Once it aborts, starts no more tasks, and lets those under way end. */
  readonly signal?: AbortSignal;
}

/** Past this the stack is not keeping up, and more would only use memory. */
const MAX_UNDER_WAY = 1000;

/** Starts `count` tasks at an even rate, and waits for them all. A task must not throw. */
export async function atRate(
  { perSecond, count, signal }: Pace,
  task: (index: number) => Promise<void>,
): Promise<void> {
  const underWay = new Set<Promise<unknown>>();
  let dueAt = performance.now();
  for (let index = 0; index < count && !signal?.aborted; index++) {
    const running: Promise<unknown> = task(index).then(() => underWay.delete(running));
    underWay.add(running);
    if (underWay.size >= MAX_UNDER_WAY) await Promise.race(underWay);
    // After a stall it catches up by one second at most.
    dueAt = Math.max(dueAt + 1000 / perSecond, performance.now() - 1000);
    if (index + 1 < count) await delay(Math.max(0, dueAt - performance.now()), undefined, { signal }).catch(() => {});
  }
  await Promise.all(underWay);
}
