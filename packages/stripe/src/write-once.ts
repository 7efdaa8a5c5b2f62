import { isServerError, lookUp, send, type Write } from './write.ts';

/** Stripe keeps a key for 24 hours. The margin covers clocks that disagree. */
const KEY_TRUSTED_MS = 12 * 60 * 60 * 1000;
/** Replicas' clocks differ a little, and that should cost no look-up. */
const CLOCK_SKEW_MS = 5000;

interface RepeatableWrite<T> extends Write<T> {
  /** Set it when Stripe may have forgotten the key, or else a repeat takes effect again. */
  lookUpFirst: boolean;
}

/**
 * For a write where a second does no harm, or Stripe's own state forbids one. Refunds and transfers use `moveMoneyOnce`.
 *
 * A key that met a 500 replays it, whether or not the write happened. The write is then looked up, and if it is not
 * there, sent under the next key of a fixed series. Every caller walks the same series, so none needs to remember more.
 */
export async function writeOnce<T>(write: RepeatableWrite<T>): Promise<T> {
  for (let round = 1; ; round += 1) {
    const found = write.lookUpFirst || round > 1 ? await lookUp(write) : undefined;
    if (found !== undefined) return found;
    try {
      return await send(write, round);
    } catch (error) {
      if (!isServerError(error) || error.headers?.['idempotent-replayed'] !== 'true') throw error;
    }
  }
}

/** `since` is when the write was first wanted, in epoch milliseconds. One that lies ahead says nothing of the key's age. */
export function keyMayHaveExpired(since: number): boolean {
  const age = Date.now() - since;
  return age > KEY_TRUSTED_MS || age < -CLOCK_SKEW_MS;
}
