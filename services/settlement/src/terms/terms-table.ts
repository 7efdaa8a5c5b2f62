import type { OrderFacts } from '@tiffin/contracts';
import { setting, type Env, type Queries, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import type { Rates, Terms } from './terms.ts';
import { MAX_CLOCK_SKEW_MS, latestPlausible } from '../time/clock-skew.ts';

/** An order keeps the rate that it was first priced with. */
export const vatBp = setting(
  {
    /** @setting VAT on the commission, in basis points. */
    TIFFIN_VAT_BP: z.coerce.number().int().min(0).max(10_000).default(1000),
  },
  (values) => values.TIFFIN_VAT_BP,
);

interface StoredTerms extends Terms {
  readonly id: number;
  readonly since: Date;
}

/** Newest first. */
export function termsHistory(
  db: Queries,
  storeId: string,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<StoredTerms[]> {
  return db.all`select * from terms where store_id = ${storeId} and id < ${before} order by id desc limit ${limit}`;
}

/** New terms are dated by this process's clock, unless that is far ahead of the database's. */
export function addTerms(tx: Tx, storeId: string, terms: Terms): Promise<void> {
  return tx.one`
    insert into terms (store_id, since, commission_bp, payout_account, payout_method, business_number, min_rider_pay)
    select ${storeId}, case when ours > now() + make_interval(secs => ${MAX_CLOCK_SKEW_MS / 1000}) then now() else ours end,
           ${terms.commissionBp}, ${terms.payoutAccount}, ${terms.payoutMethod}, ${terms.businessNumber}, ${terms.minRiderPay}
    from (select ${new Date()}::timestamptz as ours) as clock`;
}

const FIELDS = ['commissionBp', 'payoutAccount', 'payoutMethod', 'businessNumber', 'minRiderPay'] as const;

/** Adds to the history, unless the terms are the `last` again. The transaction must hold the store's key. */
export async function setTerms(tx: Tx, storeId: string, terms: Terms, last: Terms | undefined): Promise<void> {
  await tx.one`
    insert into stores (id, payout_account, payout_method) values (${storeId}, ${terms.payoutAccount}, ${terms.payoutMethod})
    on conflict (id) do update set payout_account = excluded.payout_account, payout_method = excluded.payout_method`;
  if (FIELDS.some((field) => last?.[field] !== terms[field])) await addTerms(tx, storeId, terms);
}

/**
 * The terms in force when the order was placed. A store's first terms also cover its earlier orders, and terms that are
 * dated in the future are in force already.
 */
export const termsFor = (db: Queries, { storeId, placedAt }: OrderFacts): Promise<Terms | undefined> => db.first`
  select * from terms where id = coalesce(
    (select id from terms
     where store_id = ${storeId} and (since <= ${placedAt} or since > ${latestPlausible()}) order by id desc limit 1),
    (select id from terms where store_id = ${storeId} order by id limit 1))`;

export async function ratesFor(db: Queries, env: Env, order: OrderFacts): Promise<Rates | undefined> {
  const terms = await termsFor(db, order);
  return terms && { commissionBp: terms.commissionBp, vatBp: vatBp({ env }) };
}
