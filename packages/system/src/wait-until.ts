import { setTimeout as delay } from 'node:timers/promises';
import { errorMessage } from './error-details.ts';

interface WaitOptions {
  signal?: AbortSignal;
  /** Default: three minutes, which is ample for a JVM on a busy laptop. */
  timeoutMs?: number;
  /** Default: 100. */
  intervalMs?: number;
}

/** Tries `attempt` until it gives something other than false, without throwing. A timeout names the last failure. */
export async function waitUntil<T>(
  what: string,
  attempt: () => T | false | Promise<T | false>,
  { signal, timeoutMs = 180_000, intervalMs = 100 }: WaitOptions = {},
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    signal?.throwIfAborted();
    let failure = '';
    try {
      const result = await attempt();
      if (result !== false) return result;
    } catch (error) {
      failure = `: ${errorMessage(error)}`;
    }
    if (performance.now() > deadline) throw new Error(`Waited ${timeoutMs / 1000} s for ${what}${failure}`);
    await delay(intervalMs);
  }
}

export async function waitForHttp(what: string, url: string, options: WaitOptions): Promise<void> {
  await waitUntil(
    what,
    async () => {
      const response = await fetch(url, { signal: AbortSignal.timeout(15_000) });
      const body = await response.text();
      if (!response.ok) throw new Error(`${url} answers ${response.status} ${body.slice(0, 300)}`);
    },
    options,
  );
}
