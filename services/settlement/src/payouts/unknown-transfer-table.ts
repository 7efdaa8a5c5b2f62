import { amount } from '@tiffin/contracts';
import { namedObject, type Queries, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import { riderPayee, storePayee, type Payee } from '../ledger/payee.ts';
import type { Transfer } from './stripe-transfers.ts';

export const resolution = z.enum(['book', 'dismiss']);

export const unknownTransfer = namedObject('UnknownTransfer', {
  id: z.string(),
  storeIds: z.array(z.string()).describe('The stores that it holds: several, if they share the account'),
  riderIds: z.array(z.string()).describe('The riders that it holds'),
  destination: z.string(),
  amount,
  reversed: amount,
  createdAt: z.date(),
  resolution: resolution.nullable(),
});
export type UnknownTransfer = z.infer<typeof unknownTransfer>;

export const payeesOf = ({ storeIds, riderIds }: UnknownTransfer): Payee[] => [
  ...storeIds.map(storePayee),
  ...riderIds.map(riderPayee),
];

/** An unknown transfer is noted and resolved under this key. */
export const transferKey = (transferId: string): string => `transfer/${transferId}`;

/** Holds the payee that the transfer names. One that names none is matched by `matchUnknownTransfers`. */
export async function noteUnknownTransfer(tx: Tx, transfer: Transfer): Promise<void> {
  const { id, storeId, riderId, destination, reversed } = transfer;
  if (await tx.run`update unknown_transfers set reversed = greatest(reversed, ${reversed}) where id = ${id}`) return;
  const noted = await tx.one<UnknownTransfer>`
    insert into unknown_transfers (id, store_ids, rider_ids, destination, amount, reversed, created_at)
    values (${id}, ${storeId === null ? [] : [storeId]}, ${riderId === null ? [] : [riderId]}, ${destination},
            ${transfer.amount}, ${reversed}, ${transfer.createdAt})
    returning *`;
  if (payeesOf(noted).length > 0) reportHold(tx, noted);
}

/** Holds the payees that have ever been paid at such a transfer's destination, even if their terms came after it. */
export async function matchUnknownTransfers(tx: Tx): Promise<void> {
  const matched = await tx.all<UnknownTransfer>`
    update unknown_transfers set (store_ids, rider_ids) = (
      select array_remove(array_agg(distinct store_id), null), array_remove(array_agg(distinct rider_id), null)
      from payout_accounts where payout_account = destination)
    where resolution is null and payees = '{}' and exists (select from payout_accounts where payout_account = destination)
    returning *`;
  for (const transfer of matched) reportHold(tx, transfer);
}

function reportHold(tx: Tx, { id, storeIds, riderIds }: UnknownTransfer): void {
  tx.afterCommit(() =>
    tx.log.error({ transferId: id, storeIds, riderIds }, 'a transfer that the ledger lacks holds a payee'),
  );
}

/** The transaction must hold the transfer's key. */
export const dismissTransfer = (tx: Tx, id: string): Promise<number> =>
  tx.run`update unknown_transfers set resolution = 'dismiss' where id = ${id} and resolution is null`;

export const findUnknownTransfer = (db: Queries, id: string): Promise<UnknownTransfer | undefined> =>
  db.first`select * from unknown_transfers where id = ${id} and payees <> '{}'`;

export const unresolvedTransfers = (db: Queries, after: string, limit: number): Promise<UnknownTransfer[]> =>
  db.all`
    select * from unknown_transfers where resolution is null and payees <> '{}' and id > ${after}
    order by id limit ${limit}`;
