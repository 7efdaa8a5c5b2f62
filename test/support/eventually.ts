import { setTimeout as sleep } from 'node:timers/promises';

const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [20, 100];

export const PATIENCE_SECONDS = Number(process.env.TIFFIN_TEST_PATIENCE ?? 60);

/** Repeats a check until it stops throwing, and gives its result. On a timeout it throws the last failure. */
export async function eventually(check, seconds = PATIENCE_SECONDS) {
  // A test's clock moves both Date and performance.now().
  const start = process.uptime();
  for (;;) {
    try {
      return await check();
    } catch (error) {
      const waited = process.uptime() - start;
      if (waited > seconds) throw error;
      // A check takes CPU from what it waits for, so the pause grows with the wait.
      await sleep(Math.min(SHORTEST_PAUSE_MS + (waited * 1000) / 20, LONGEST_PAUSE_MS));
    }
  }
}
