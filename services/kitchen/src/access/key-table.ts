import type { Queries, Tx } from '@tiffin/kit';

interface StoredKey {
  readonly id: string;
  readonly storeId: string;
  readonly name: string;
  readonly digest: string;
  readonly lastFour: string;
  readonly createdBy: string;
  readonly createdAt: Date;
}

export const findKey = (db: Queries, digest: string): Promise<StoredKey | undefined> =>
  db.first`select * from api_keys where digest = ${digest}`;

export const keysOf = (db: Queries, storeId: string): Promise<StoredKey[]> =>
  db.all`select * from api_keys where store_id = ${storeId} order by id`;

/** Those of them that have not been revoked. */
export const liveKeys = (db: Queries, ids: readonly string[]): Promise<{ id: string }[]> =>
  db.all`select id from api_keys where id = any(${ids}::uuid[])`;

export const insertKey = (tx: Tx, key: Omit<StoredKey, 'createdAt'>): Promise<void> => tx.one`
  insert into api_keys (id, store_id, name, digest, last_four, created_by)
  values (${key.id}, ${key.storeId}, ${key.name}, ${key.digest}, ${key.lastFour}, ${key.createdBy})`;

export const deleteKey = (tx: Tx, storeId: string, id: string): Promise<number> =>
  tx.run`delete from api_keys where store_id = ${storeId} and id = ${id}`;
