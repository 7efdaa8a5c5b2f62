/** A smaller change is drift, or a pause between the two readings. */
const JUMP_MS = 1000;
/** After a jump, either the old time or the new one may be right. The new one is believed once it has lasted this long. */
export const DOUBT_MS = 30_000;

/** The wall clock less the monotonic one: as last read, and as believed. */
let seen = Date.now() - performance.now();
let believed = seen;
let jumpedAt = -Infinity;

/** Gives the time, and how far it is ahead of the believed one. A service reads it at least every second. */
function read(): [now: number, jump: number] {
  const [now, elapsed] = [Date.now(), performance.now()];
  if (Math.abs(now - elapsed - seen) > JUMP_MS) jumpedAt = elapsed;
  seen = now - elapsed;
  if (elapsed - jumpedAt > DOUBT_MS) believed = seen;
  return [now, Math.abs(seen - believed) > JUMP_MS ? Math.round(seen - believed) : 0];
}

/** The time, less a jump forward that is still in doubt. Use it to decide that something is due. */
export function earliestNow(): Date {
  const [now, jump] = read();
  return new Date(now - Math.max(jump, 0));
}

/** The time, before a jump back that is still in doubt. Use it to decide that a stored time lies ahead. */
export function latestNow(): Date {
  const [now, jump] = read();
  return new Date(now - Math.min(jump, 0));
}

export function msSinceJump(): number {
  read();
  return performance.now() - jumpedAt;
}
