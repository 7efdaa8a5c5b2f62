import { earliestNow } from '../clock.ts';
import type { Queries } from '../database/queries.ts';

/**
 * The time before which rows are older than `retentionMs`, for deleting them. It goes by the earlier of this process's
 * clock and the database's. Both may be ahead, even at a start, so it follows them by at most an hour every five minutes.
 */
export async function pruneBefore(db: Queries, retentionMs: number): Promise<Date> {
  const ours = earliestNow();
  const { now } = await db.one<{ now: Date }>`
    with raised as (
      update kit.prune_clock
      set ceiling = greatest(ceiling, least(ceiling, now(), ${ours}) + interval '1 hour'), raised_at = now()
      where id = 1 and raised_at not between now() - interval '5 minutes' and now() + interval '5 minutes')
    select least(ceiling, now(), ${ours}) as now from kit.prune_clock where id = 1`;
  return new Date(now.getTime() - retentionMs);
}
