import type { Queries } from '@tiffin/kit';
import { DEFAULT_WAIT_MS, MAX_DELAY_MS } from '../orders/lateness.ts';

/** How many of a customer's orders a stream follows. */
const LATEST = 12;

/**
 * By consumer, their latest orders, oldest first. Each has a stamp that changes whenever its row is written, or it
 * becomes late. Its version would not do, since only an event raises that.
 */
export async function latestStamps(
  db: Queries,
  consumerIds: string[],
  lateCutoff: Date,
): Promise<Map<string, Map<string, string>>> {
  const rows = await db.all<{ consumerId: string; stamps: [string, string][] | null }>`
    select consumer_id, (
      select json_agg(json_build_array(id, stamp) order by id) from (
        select id, concat(xmin, least(coalesce(expected_at, placed_at + ${DEFAULT_WAIT_MS} * interval '1 millisecond'),
                                      promised_at + ${MAX_DELAY_MS} * interval '1 millisecond') <= ${lateCutoff}) as stamp
        from orders where consumer_id = asked.consumer_id order by id desc limit ${LATEST}) as latest) as stamps
    from unnest(${consumerIds}::text[]) as asked (consumer_id)`;
  return new Map(rows.map(({ consumerId, stamps }) => [consumerId, new Map(stamps)]));
}
