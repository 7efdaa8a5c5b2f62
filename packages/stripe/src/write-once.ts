import Stripe from 'stripe';

/** Stripe keeps a key for 24 hours. The margin covers clocks that disagree. */
const KEY_TRUSTED_MS = 12 * 60 * 60 * 1000;

export interface Write<T> {
  key: string;
  send(options: Stripe.RequestOptions): Promise<T>;
  /** The write's result, if it has already happened. Use a list or a retrieve: Stripe's search lags behind writes. */
  lookUp(): Promise<T | undefined>;
  /** Set it when Stripe may have forgotten the key, or else a repeat takes effect again. */
  lookUpFirst: boolean;
}

/**
 * Makes a write that takes effect once, however often this is called.
 *
 * A key that met a 500 replays it, whether or not the write happened. The write is then looked up, and if it is not
 * there, sent under the next key of a fixed series. Every caller walks the same series, so none needs to remember more.
 */
export async function writeOnce<T>(write: Write<T>): Promise<T> {
  for (let round = 1; ; round += 1) {
    const found = write.lookUpFirst || round > 1 ? await write.lookUp() : undefined;
    if (found !== undefined) return found;
    try {
      return await write.send({ idempotencyKey: round === 1 ? write.key : `${write.key}:${round}` });
    } catch (error) {
      if (!isReplayedServerError(error)) throw error;
    }
  }
}

/** `since` is when the write was first wanted, in epoch milliseconds. */
export function keyMayHaveExpired(since: number): boolean {
  return Date.now() - since > KEY_TRUSTED_MS;
}

/** Whether Stripe understood the request and said no. A bad API key, a rate limit or an outage is no such answer. */
export function isRefusal(error: unknown): error is Stripe.errors.StripeError {
  if (error instanceof Stripe.errors.StripeCardError) return true;
  return error instanceof Stripe.errors.StripeInvalidRequestError && error.statusCode === 400;
}

function isReplayedServerError(error: unknown): boolean {
  if (!(error instanceof Stripe.errors.StripeError)) return false;
  return (error.statusCode ?? 0) >= 500 && error.headers?.['idempotent-replayed'] === 'true';
}
