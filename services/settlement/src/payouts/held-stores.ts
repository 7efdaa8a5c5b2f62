import type { Queries } from '@tiffin/kit';
import { z } from 'zod';

export const storeHold = z.enum(['unknown_transfer', 'reversed_transfer']);

/** Those of the stores that runs pass over, each with its first reason. */
export async function heldStores(db: Queries, storeIds: string[]): Promise<Map<string, z.infer<typeof storeHold>>> {
  const rows = await db.all<{ id: string; reason: z.infer<typeof storeHold> }>`
    select distinct on (id) id, reason from (
      select unnest(store_ids) as id, 'unknown_transfer' as reason, 1 as rank
      from unknown_transfers where resolution is null
      union all
      select store_id, 'reversed_transfer', 2 from payouts where reversed > repaid + kept) as holds
    where id = any(${storeIds}::text[]) order by id, rank`;
  return new Map(rows.map(({ id, reason }) => [id, reason]));
}
