import type { Queries, Tx } from '@tiffin/kit';
import { idsOf, payeeKey, type Payee, type PayeeIds } from '../ledger/payee.ts';
import type { AccountRequest } from './stripe-accounts.ts';

interface Onboarding extends AccountRequest {
  /** Null until Stripe's answer is stored. */
  readonly account: string | null;
}

export const findOnboarding = (db: Queries, payee: Payee): Promise<Onboarding | undefined> =>
  db.first`select * from onboardings where payee = ${payeeKey(payee)}`;

export const readOnboarding = (db: Queries, payee: Payee): Promise<Onboarding> =>
  db.one`select * from onboardings where payee = ${payeeKey(payee)}`;

export async function beginOnboarding(tx: Tx, payee: Payee): Promise<void> {
  const { storeId, riderId } = idsOf(payee);
  await tx.run`insert into onboardings (store_id, rider_id) values (${storeId}, ${riderId}) on conflict do nothing`;
}

/** The first account that is stored stays. */
export const noteAccount = (
  db: Queries,
  payee: Payee,
  { requestId }: AccountRequest,
  account: string,
): Promise<number> =>
  db.run`
    update onboardings set account = ${account}
    where payee = ${payeeKey(payee)} and request_id = ${requestId} and account is null`;

/** Gives up a request and any account that it made, unless the onboarding has moved on since it was read. */
export const startAgain = (db: Queries, payee: Payee, { requestId, account }: Onboarding): Promise<number> => db.run`
  update onboardings set request_id = default, requested_at = default, account = null, check_at = null
  where payee = ${payeeKey(payee)} and request_id = ${requestId} and account is not distinct from ${account}`;

/** Says whether the payee has an account to watch. */
export const watchAccount = async (db: Queries, payee: Payee): Promise<boolean> =>
  (await db.run`
    update onboardings set active_at = now(), check_at = now()
    where payee = ${payeeKey(payee)} and account is not null`) > 0;

export const stopWatching = (tx: Tx, payee: Payee): Promise<number> =>
  tx.run`update onboardings set check_at = null where payee = ${payeeKey(payee)} and check_at is not null`;

/**
 * Takes those whose check is due, and puts the next off by a tenth of their wait, from 5 s to an hour. A check that lies
 * further ahead was set by a wrong clock.
 */
export const takeDueChecks = (db: Queries, limit: number): Promise<PayeeIds[]> => db.all`
  update onboardings
  set check_at = now() + least(greatest((now() - active_at) / 10, interval '5 seconds'), interval '1 hour')
  where payee = any(array(
    select payee from onboardings where check_at <= now() or check_at > now() + interval '2 hours'
    order by check_at limit ${limit} for update skip locked))
  returning store_id, rider_id`;
