import { json, type Queries, type Tx } from '@tiffin/kit';
import type { Account, Entry, Line, LINE_KINDS } from './entry.ts';
import { accountOf, idsOf, type Payee } from './payee.ts';

type Booking = Pick<Tx, 'run' | 'now'>;

export interface NewLine extends Line {
  readonly kind: Entry['kind'] | (typeof LINE_KINDS)[number];
  readonly orderId?: string;
  /** Set if a payout claims the line from the start. */
  readonly payoutId?: string;
}

export async function addLines(tx: Booking, lines: NewLine[]): Promise<void> {
  const rows = lines.map(({ payee, ...line }) => ({ ...line, ...idsOf(payee) }));
  await tx.run`
    insert into lines (store_id, rider_id, kind, order_id, payout_id, reference, earned_at,
                       subtotal, store_discount, base, commission, vat, rider_top_up, net, booked_at)
    select *, ${tx.now}::timestamptz from jsonb_to_recordset(${json(rows)})
      as ("storeId" text, "riderId" text, kind text, "orderId" uuid, "payoutId" uuid, reference text,
          "earnedAt" timestamptz, subtotal bigint, "storeDiscount" bigint, base bigint, commission bigint, vat bigint,
          "riderTopUp" bigint, net bigint)`;
}

/** Appends the entries and their statement lines, in order. The database refuses one that does not balance. */
export async function post(tx: Booking, entries: readonly Entry[]): Promise<void> {
  const lines = entries.flatMap(({ kind, orderId, line }) => (line ? [{ ...line, kind, orderId }] : []));
  await Promise.all([
    entries.length > 0 &&
      tx.run`
        with entry as materialized (
          select nextval('ledger_entry_ids') as id, * from jsonb_to_recordset(${json(entries)})
            as (kind text, "orderId" uuid, "payoutId" uuid, "creditId" uuid, "transactionId" text, "manualId" uuid, legs jsonb))
        insert into ledger (entry_id, leg, kind, order_id, payout_id, credit_id, transaction_id, manual_id,
                            account, owner_id, amount, booked_at)
        select id, place, kind, "orderId", "payoutId", "creditId", "transactionId", "manualId",
               leg ->> 'account', leg ->> 'ownerId', (leg ->> 'amount')::bigint, ${tx.now}
        from entry, jsonb_array_elements(legs) with ordinality as each (leg, place)`,
    lines.length > 0 && addLines(tx, lines),
  ]);
}

interface EntryFilter {
  readonly orderId?: string;
  readonly payoutId?: string;
  readonly manualId?: string;
  readonly payee?: Payee;
}

export interface StoredEntry {
  readonly id: number;
  readonly kind: Entry['kind'];
  readonly orderId: string | null;
  readonly payoutId: string | null;
  readonly creditId: string | null;
  readonly transactionId: string | null;
  readonly reason: string | null;
  readonly bookedAt: Date;
  readonly legs: { account: Account; ownerId: string | null; amount: number }[];
}

function entryIds(db: Queries, filter: EntryFilter, before: number, limit: number): Promise<{ entryId: number }[]> {
  const { orderId, payoutId, manualId, payee } = filter;
  if (orderId ?? payoutId ?? manualId) {
    return db.all`
      select entry_id from ledger
      where (order_id = ${orderId} or payout_id = ${payoutId} or manual_id = ${manualId})
        and leg = 1 and entry_id < ${before}
      order by entry_id desc limit ${limit}`;
  }
  if (payee) {
    return db.all`
      select entry_id from ledger
      where account = ${accountOf(payee.kind)} and owner_id = ${payee.id} and entry_id < ${before}
      order by entry_id desc limit ${limit}`;
  }
  return db.all`select entry_id from ledger where leg = 1 and entry_id < ${before} order by entry_id desc limit ${limit}`;
}

/** Newest first. The filter names at most one thing. */
export async function listEntries(
  db: Queries,
  filter: EntryFilter,
  before: number,
  limit: number,
): Promise<StoredEntry[]> {
  const ids = (await entryIds(db, filter, before, limit)).map(({ entryId }) => entryId);
  return db.all`
    select entry_id as id, kind, order_id, payout_id, credit_id, transaction_id, booked_at,
           (select reason from manual_entries where id = manual_id) as reason,
           jsonb_agg(jsonb_build_object('account', account, 'ownerId', owner_id, 'amount', amount) order by leg) as legs
    from ledger where entry_id = any(${ids}::bigint[])
    group by entry_id, kind, order_id, payout_id, credit_id, transaction_id, manual_id, booked_at order by entry_id desc`;
}
