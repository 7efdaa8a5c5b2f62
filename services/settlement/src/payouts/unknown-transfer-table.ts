import { amount } from '@tiffin/contracts';
import type { Queries, Tx } from '@tiffin/kit';
import { z } from 'zod';
import type { Transfer } from './stripe-transfers.ts';

export const resolution = z.enum(['book', 'dismiss']);

export const unknownTransfer = z.object({
  id: z.string(),
  storeIds: z.array(z.string()).describe('The stores that it holds: several, if they share the account'),
  destination: z.string(),
  amount,
  reversed: amount,
  createdAt: z.date(),
  resolution: resolution.nullable(),
});
export type UnknownTransfer = z.infer<typeof unknownTransfer>;

/** Holds the store that the transfer names, or else those that are paid at its destination, if there are any. */
export async function noteUnknownTransfer(tx: Tx, transfer: Transfer): Promise<void> {
  const { id, storeId, destination, reversed } = transfer;
  if (await tx.run`update unknown_transfers set reversed = greatest(reversed, ${reversed}) where id = ${id}`) return;
  const paidThere = await tx.all<{ id: string }>`select id from stores where payout_account = ${destination}`;
  const storeIds = storeId === null ? paidThere.map((store) => store.id) : [storeId];
  if (storeIds.length === 0) return;
  await tx.run`
    insert into unknown_transfers (id, store_ids, destination, amount, reversed, created_at)
    values (${id}, ${storeIds}, ${destination}, ${transfer.amount}, ${reversed}, ${transfer.createdAt})
    on conflict do nothing`;
  tx.afterCommit(() => tx.log.error({ transferId: id, storeIds }, 'a transfer that the ledger lacks holds a store'));
}

export const findUnknownTransfer = (db: Queries, id: string): Promise<UnknownTransfer | undefined> =>
  db.first`select * from unknown_transfers where id = ${id}`;

export const unresolvedTransfers = (db: Queries, after: string, limit: number): Promise<UnknownTransfer[]> =>
  db.all`select * from unknown_transfers where resolution is null and id > ${after} order by id limit ${limit}`;

export async function heldStores(db: Queries): Promise<Set<string>> {
  const rows = await db.all<{ id: string }>`
    select distinct unnest(store_ids) as id from unknown_transfers where resolution is null`;
  return new Set(rows.map(({ id }) => id));
}
