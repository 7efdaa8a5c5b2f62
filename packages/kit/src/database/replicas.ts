import { randomUUID } from 'node:crypto';
import type { Queries } from './queries.ts';

const PREFIX = 'tiffin replica ';

/** The `application_name` of one replica's main pool. */
export const newReplicaName = (): string => PREFIX + randomUUID();

/** How many replicas of this service are connected to its database, this one included. */
export async function countReplicas(db: Queries): Promise<number> {
  const { count } = await db.one<{ count: number }>`
    select count(distinct application_name) from pg_stat_activity
    where datname = current_database() and starts_with(application_name, ${PREFIX})`;
  return count;
}
