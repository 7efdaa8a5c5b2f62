import { randomInt } from 'node:crypto';
import { v7 } from 'uuid';
import { earliestNow } from './clock.ts';

/** IDs keep growing through a step back of up to this. After a larger one they follow the clock, as other replicas' do. */
const LARGEST_LEAD_MS = 300_000;

let msecs = 0;
let seq = 0;

/** A UUID that sorts by time. The library's own never goes back, so one jump forward would stay in all later IDs. */
export function newId(): string {
  const now = earliestNow().getTime();
  if (now > msecs || msecs - now > LARGEST_LEAD_MS) [msecs, seq] = [now, randomInt(2 ** 30)];
  return v7({ msecs, seq: seq++ });
}
