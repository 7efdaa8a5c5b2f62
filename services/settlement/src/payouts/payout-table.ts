import { amount, payoutState, settlementEvents } from '@tiffin/contracts';
import { json, namedObject, sharedTable, type DataOf, type Queries, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import { idsOf, payeeIds, payeeKey, payeeOf, type Payee, type PayeeIds } from '../ledger/payee.ts';
import { payoutMethod } from '../terms/terms.ts';

export const reversalResolution = z.enum(['repay', 'keep']);
export type ReversalResolution = z.infer<typeof reversalResolution>;

export const payoutView = namedObject('Payout', {
  id: z.guid(),
  runId: z.guid().nullable().describe('Null for a transfer that an operator booked'),
  ...payeeIds.shape,
  method: payoutMethod,
  destination: z.string(),
  amount,
  reversed: amount,
  repaid: amount.describe('The part of `reversed` that an operator has said to pay again'),
  kept: amount.describe('The part that the platform keeps. What is neither repaid nor kept holds the payee.'),
  resolution: reversalResolution.nullable().describe('The last decision on a reversal'),
  state: payoutState,
  waitingReason: z
    .enum(['insufficient_funds', 'bank_confirmation'])
    .nullable()
    .describe("Why it is PENDING: the platform's balance at Stripe is too low, or an operator has yet to confirm it"),
  transferId: z.string().nullable(),
  failure: z.string().nullable().describe("A code: Stripe's, if it refused the transfer"),
  failureMessage: z.string().nullable().describe("Stripe's own words. Only operators see them."),
  failureRequestId: z.string().nullable().describe("The request's ID in Stripe's logs. Only operators see it."),
  createdAt: z.date(),
});

type View = z.infer<typeof payoutView>;

interface Row extends Omit<View, 'waitingReason'> {
  readonly version: number;
  readonly sentRound: number | null;
  readonly funds: 'unchecked' | 'lacking' | null;
  readonly claimedAt: Date;
  readonly refusals: number;
}
export type Payout = Omit<Row, keyof PayeeIds> & { readonly payee: Payee };

const fromRow = ({ storeId, riderId, ...row }: Row): Payout => ({ ...row, payee: payeeOf({ storeId, riderId }) });
const fromRows = (rows: Row[]): Payout[] => rows.map(fromRow);

export const awaitsBank = ({ method, state }: Payout): boolean => method === 'bank' && state === 'PENDING';

export const viewOf = ({ payee, ...payout }: Payout): View => ({
  ...payout,
  ...idsOf(payee),
  waitingReason:
    payout.funds === 'lacking' ? 'insufficient_funds' : awaitsBank({ ...payout, payee }) ? 'bank_confirmation' : null,
});

/** A payout changes under its payee's key. */
export const payoutTable = sharedTable('payouts', payeeKey);

export const undecidedOf = ({ reversed, repaid, kept }: Payout): number => reversed - repaid - kept;

export const findPayout = (db: Queries, payoutId: string): Promise<Payout | undefined> =>
  db.first<Row>`select * from payouts where id = ${payoutId}`.then((row) => row && fromRow(row));

export const loadPayout = (db: Queries, payoutId: string): Promise<Payout> =>
  db.one<Row>`select * from payouts where id = ${payoutId}`.then(fromRow);

/** Those that have one of the IDs, or one of the transfers. */
export const findPayouts = (db: Queries, ids: string[], transferIds: string[]): Promise<Payout[]> =>
  db.all<Row>`select * from payouts where id = any(${ids}::uuid[]) or transfer_id = any(${transferIds})`.then(fromRows);

/** Oldest first. */
export const listPayouts = (db: Queries, after: string, limit: number): Promise<Payout[]> =>
  db.all<Row>`select * from payouts where id > ${after} order by id limit ${limit}`.then(fromRows);

export const payoutsOfRun = (db: Queries, runId: string): Promise<Payout[]> =>
  db.all<Row>`select * from payouts where run_id = ${runId} order by payee, id`.then(fromRows);

/** Oldest first. */
export const undecidedReversals = (db: Queries, after: string, limit: number): Promise<Payout[]> =>
  db.all<Row>`
    select * from payouts where reversed > repaid + kept and id > ${after} order by id limit ${limit}`.then(fromRows);

/** Newest first. */
export const payoutsTo = (db: Queries, payee: Payee, before: string, limit: number): Promise<Payout[]> =>
  db.all<Row>`
    select * from payouts where payee = ${payeeKey(payee)} and id < ${before}
    order by id desc limit ${limit}`.then(fromRows);

/** The payouts whose transfers have not been asked for, longest owed first. Leaves out a run that is still making some. */
export const awaitingFunds = (db: Queries, limit: number, only?: 'unchecked'): Promise<Payout[]> =>
  db.all<Row>`
    select * from payouts where funds = coalesce(${only}, funds) and funds is not null
      and (select stage in ('transferring', 'done') from runs where id = run_id) is not false
    order by owed_since, id limit ${limit}`.then(fromRows);

/** Oldest first. */
export const waitingPayouts = (db: Queries, after: string, limit: number): Promise<Payout[]> =>
  db.all<Row>`
    select * from payouts where state = 'PENDING' and (method = 'bank' or funds = 'lacking') and id > ${after}
    order by id limit ${limit}`.then(fromRows);

/** Only stores' payouts are announced. */
export const factsOfPayout = ({ payee, ...payout }: Payout): DataOf<typeof settlementEvents.PayoutChanged>[] =>
  payee.kind === 'store'
    ? [{ ...payout, storeId: payee.id, payoutId: payout.id, at: payout.createdAt.toISOString() }]
    : [];

function announce(tx: Tx, row: Row): Payout {
  const payout = fromRow(row);
  for (const facts of factsOfPayout(payout)) tx.publish(settlementEvents.PayoutChanged, facts);
  return payout;
}

export interface NewPayout extends Pick<Payout, 'id' | 'payee' | 'method' | 'destination' | 'amount' | 'state'> {
  readonly runId?: string;
  readonly transferId?: string;
  readonly funds?: 'unchecked';
  readonly owedSince?: Date;
}

/** Stores and announces the payouts' first versions. */
export async function insertPayouts(tx: Tx, payouts: NewPayout[], createdAt: Date): Promise<Payout[]> {
  const values = payouts.map(({ payee, ...payout }) => ({ ...payout, ...idsOf(payee) }));
  const rows = await payoutTable.locked(tx, ...payouts.map(({ payee }) => payee)).all<Row>`
    insert into payouts
      (id, run_id, store_id, rider_id, method, destination, amount, state, transfer_id, funds, owed_since, created_at)
    select *, ${createdAt}::timestamptz from jsonb_to_recordset(${json(values)})
      as (id uuid, "runId" uuid, "storeId" text, "riderId" text, method text, destination text, amount bigint,
          state text, "transferId" text, funds text, "owedSince" timestamptz)
    returning *`;
  return rows.map((row) => announce(tx, row));
}

/** Stores and announces the payout's next version. */
export async function updatePayout(tx: Tx, changed: Payout): Promise<Payout> {
  const row = await payoutTable.locked(tx, changed.payee).one<Row>`
    update payouts
    set state = ${changed.state}, reversed = ${changed.reversed}, transfer_id = ${changed.transferId},
        failure = ${changed.failure}, failure_message = ${changed.failureMessage},
        failure_request_id = ${changed.failureRequestId}, funds = null, version = version + 1
    where id = ${changed.id} returning *`;
  return announce(tx, row);
}
