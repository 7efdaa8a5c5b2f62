import { latestNow } from '../clock.ts';
import { LONGEST_RETRY_MS } from '../messages/parking.ts';
import { LONGEST_RETRY_SECONDS } from './best-effort.ts';
import { LEASE_SECONDS, LONGEST_WAIT_SECONDS } from './call-worker.ts';
import type { Job } from './job.ts';
import { restartTimersSetAhead, type Timer } from './timers.ts';

export const REPAIR_TIMES = 'repair-times';

/** Brings back the waits that were stored while a clock was ahead. `findDue` wakes it when there may be some. */
export const repairTimes = (timers: readonly Timer[]): Job => ({
  name: REPAIR_TIMES,
  everyMs: 60_000,
  async run(service) {
    const { db, log } = service;
    const moved = {
      // One that has been tried may be under way, and keeps its claim.
      calls: await db.run`
        update kit.outside_calls set due_at = now() + make_interval(secs => ${LEASE_SECONDS} * least(attempts, 1))
        where position in (
          select position from kit.outside_calls where due_at > now() + make_interval(secs => ${LONGEST_WAIT_SECONDS})
            and (lane is null or attempts = 0 or due_at > now() + make_interval(secs => ${LONGEST_RETRY_SECONDS}))
          for update skip locked)`,
      parked: await db.run`
        update kit.parked set retry_at = ${new Date()}
        where position in (
          select position from kit.parked
          where retry_at > greatest(now(), ${latestNow()}) + make_interval(secs => ${LONGEST_RETRY_MS / 1000})
          for update skip locked)`,
      timers: await restartTimersSetAhead(service, timers),
    };
    if (Object.values(moved).some(Boolean)) log.warn(moved, 'a clock has been ahead; its waits are started again');
    return moved.timers > 0;
  },
});
