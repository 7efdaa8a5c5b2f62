// The two shapes of load. `one` does one piece of work and resolves when it has ended. Both give each one's duration.
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from 'tiffin/kit';

/** Work that has not ended by then is taken for lost, and fails the run. */
const DRAIN_LIMIT_MS = 60_000;

async function timed(one, startedAt, durations) {
  await one();
  durations.push(performance.now() - startedAt);
}

/** Keeps `concurrency` under way until the time is up, then lets them end. */
async function closedLoop(one, { concurrency, seconds }) {
  const [durations, until] = [[], performance.now() + seconds * 1000];
  async function caller() {
    while (performance.now() < until) await timed(one, performance.now(), durations);
  }
  await Promise.all(Array.from({ length: concurrency }, caller));
  return durations;
}

/** Starts `rate` a second, however many are still under way. */
async function openLoop(one, { rate, seconds }) {
  const durations = [];
  const arrivals = Array.from({ length: rate * seconds }, (_, n) => (n * 1000) / rate);
  await Promise.all(arrivals.map((at) => sleep(at).then(() => timed(one, performance.now(), durations))));
  return durations;
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** The time that the last ones take to end counts against the rate. */
export async function applyLoad(one, shape) {
  const startedAt = performance.now();
  const loop = (shape.rate ? openLoop : closedLoop)(one, shape);
  const durations = await within(shape.seconds * 1000 + DRAIN_LIMIT_MS, loop);
  return {
    count: durations.length,
    seconds: (performance.now() - startedAt) / 1000,
    p50Ms: percentile(durations, 0.5),
    p99Ms: percentile(durations, 0.99),
  };
}
