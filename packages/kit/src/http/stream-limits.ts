import { Problem } from '../problem.ts';

/** How many streams one replica keeps open. */
export interface StreamLimits {
  readonly inAll: number;
  readonly perOwner: number;
}

/** A younger stream is not ended for a new one, or too many clients would keep ending each other's streams. */
const KEPT_FOR_MS = 10_000;

/**
 * Gives the stream that must end to make room for an owner's new one, if any, or refuses the new one. A connection
 * that has died looks open for minutes, so the owner's oldest gives way. If it was alive, its client resumes.
 */
export function makeRoom<Stream extends { readonly openedAt: number }>(
  limits: StreamLimits,
  open: { readonly inAll: number; readonly ofOwner: readonly Stream[] },
  now: number,
): Stream | undefined {
  const ownerIsFull = open.ofOwner.length >= limits.perOwner;
  if (!ownerIsFull && open.inAll < limits.inAll) return undefined;
  const [oldest] = open.ofOwner;
  const leftMs = oldest ? oldest.openedAt + KEPT_FOR_MS - now : KEPT_FOR_MS;
  if (leftMs <= 0) return oldest;
  const extras = { retryAfterSeconds: Math.ceil(leftMs / 1000) };
  throw ownerIsFull
    ? new Problem(429, 'too_many_streams', `At most ${limits.perOwner} of these streams may be open at once.`, extras)
    : new Problem(503, 'too_many_streams', 'The service has no room for another stream.', extras);
}
