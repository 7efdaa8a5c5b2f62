import { DOUBT_MS, latestNow, msSinceJump } from '../clock.ts';
import { LONGEST_RETRY_MS } from '../messages/parking.ts';
import { LONGEST_WAIT_SECONDS } from './call-worker.ts';
import type { Job } from './job.ts';
import { REPAIR_TIMES } from './repair-times.ts';

/**
 * A replica's own work wakes its loops at once. This finds what other replicas, or an earlier start, left for them,
 * with one statement in place of a poll for each.
 */
export const findDue: Job = {
  name: 'find-due',
  everyMs: 1000,
  async run(service) {
    const { ahead, ...due } = await service.db.one<
      Record<'parked' | 'timers' | 'calls', Date | null> & { ahead: boolean | null }
    >`
      select (select min(retry_at) from kit.parked) as parked, (select min(fire_at) from kit.timers) as timers,
             (select min(due_at) - now() + ${new Date()}::timestamptz from kit.outside_calls) as calls,
             (select max(due_at) from kit.outside_calls where lane is null)
                > now() + make_interval(secs => ${LONGEST_WAIT_SECONDS})
             or (select max(retry_at) from kit.parked)
                > greatest(now(), ${latestNow()}) + make_interval(secs => ${LONGEST_RETRY_MS / 1000}) as ahead`;
    for (const [loop, at] of Object.entries(due)) if (at) service.wake(loop, at);
    // Until a little after the new time is believed.
    if (ahead || msSinceJump() < DOUBT_MS + 5000) service.wake(REPAIR_TIMES);
  },
};
