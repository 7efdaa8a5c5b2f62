import type { Queries } from '../database/queries.ts';

/** Those of `keys` that have a message set aside, on any topic: what the service knows of them is incomplete. */
export async function parkedKeys(db: Queries, keys: readonly string[]): Promise<Set<string>> {
  const rows = await db.all<{ key: string }>`select distinct key from kit.parked where key = any(${keys})`;
  return new Set(rows.map(({ key }) => key));
}
