import type { Answer } from './idempotency.ts';

export const RATE_LIMITED: Answer = {
  status: 429,
  body: {
    error: { type: 'invalid_request_error', code: 'rate_limit', message: 'Too many requests hit the API too quickly.' },
  },
};

/** A token bucket for each endpoint. */
export class RateLimits {
  readonly #buckets = new Map<string, { tokens: number; at: number }>();

  admits(endpoint: string, perSecond: number): boolean {
    if (perSecond === 0) return true;
    const now = performance.now();
    const { tokens, at } = this.#buckets.get(endpoint) ?? { tokens: perSecond, at: now };
    const left = Math.min(perSecond, tokens + ((now - at) / 1000) * perSecond);
    if (left >= 1) this.#buckets.set(endpoint, { tokens: left - 1, at: now });
    return left >= 1;
  }
}
