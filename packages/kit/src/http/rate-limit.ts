import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { setting, type Env } from '../settings.ts';
import type { Caller } from './caller.ts';
import { Problem } from '../problem.ts';
import type { Route } from './route.ts';

const BURST_SECONDS = 5;
/** Past this, the bucket that has been idle longest is forgotten, which fills it. */
const MAX_BUCKETS = 50_000;

/** Takes a request from the named bucket. Gives 0, or the seconds until there is one to take. */
export function tokenBuckets(perSecond: number): (name: string, nowMs: number) => number {
  const burst = Math.max(1, perSecond * BURST_SECONDS);
  const buckets = new LRUCache<string, { left: number; atMs: number }>({ max: MAX_BUCKETS });
  return (name, nowMs) => {
    const bucket = buckets.get(name);
    const left = bucket ? Math.min(burst, bucket.left + ((nowMs - bucket.atMs) / 1000) * perSecond) : burst;
    if (left < 1) return (1 - left) / perSecond;
    buckets.set(name, { left: left - 1, atMs: nowMs });
    return 0;
  };
}

export const rateLimit = setting(
  {
    /** @setting Requests a second for each caller and replica. 0 is no limit. */
    TIFFIN_RATE_LIMIT: z.coerce.number().min(0).default(200),
  },
  (values) => (values.TIFFIN_RATE_LIMIT > 0 ? tokenBuckets(values.TIFFIN_RATE_LIMIT) : undefined),
);

/** Each process counts for itself. Callers with no token count as one. Other services and webhooks are not limited. */
export function limitRate(route: Route, { role, id }: Caller, env: Env): void {
  if ('services' in route || 'signed' in route) return;
  takeFromBucket(`${route.ownRateLimit ? route.path : ''} ${role} ${id}`, env);
}

export function takeFromBucket(name: string, env: Env): void {
  const wait = rateLimit({ env })?.(name, performance.now());
  if (!wait) return;
  throw new Problem(429, 'rate_limited', 'This caller has sent too many requests. Try again shortly.', {
    retryAfterSeconds: Math.ceil(wait),
  });
}
