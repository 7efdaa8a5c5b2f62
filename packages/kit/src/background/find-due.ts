import type { Job } from './job.ts';

/**
 * A replica's own work wakes its loops at once. This finds what other replicas, or an earlier start, left for them,
 * with one statement in place of a poll for each.
 */
export const findDue: Job = {
  name: 'find-due',
  everyMs: 1000,
  async run(service) {
    const due = await service.db.one<Record<string, Date | null>>`
      select (select min(retry_at) from kit.parked) as parked, (select min(fire_at) from kit.timers) as timers,
             (select min(due_at) - now() + ${new Date()}::timestamptz from kit.outside_calls) as calls`;
    for (const [loop, at] of Object.entries(due)) if (at) service.wake(loop, at);
  },
};
