import type { Job, Service, Tx } from '@tiffin/kit';
import { withoutSecrets } from '@tiffin/stripe';
import { idsOf, payeeKey, payeeOf, type Payee } from '../ledger/payee.ts';
import { addRiderTerms, payoutTermsOf } from '../terms/payout-terms-table.ts';
import { setTerms, termsHistory } from '../terms/terms-table.ts';
import { findOnboarding, stopWatching, takeDueChecks } from './onboarding-table.ts';
import { stateAtStripe } from './stripe-accounts.ts';

const CHECKS_PER_STEP = 10;

/**
 * Makes an account that Stripe has just called ready the payout account, of a payee that has none. So it never redirects
 * money. A store's first terms are an operator's to set.
 */
export async function adoptAccount(tx: Tx, payee: Payee, account: string): Promise<void> {
  // An operator may have taken the account away while Stripe was asked.
  if ((await findOnboarding(tx, payee))?.account !== account) return;
  await stopWatching(tx, payee);
  if ((await payoutTermsOf(tx, payee))?.payoutAccount) return;
  const payoutTerms = { payoutAccount: account, payoutMethod: 'stripe' } as const;
  if (payee.kind === 'rider') await addRiderTerms(tx, payee.id, payoutTerms);
  else {
    const [last] = await termsHistory(tx, payee.id, 1);
    if (!last) return;
    await setTerms(tx, payee.id, { ...last, ...payoutTerms }, last);
  }
  tx.afterCommit(() => tx.log.info({ ...idsOf(payee), account }, 'onboarding gave a payee its payout account'));
}

/** Asks Stripe about the payee's own account. If that fails, the account is still watched. */
export async function checkOnboarding(service: Service, payee: Payee): Promise<void> {
  const { db, log } = service;
  const account = (await findOnboarding(db, payee))?.account;
  if (!account) return;
  const state = await stateAtStripe(service, account).catch((error: unknown) =>
    log.warn({ ...idsOf(payee), err: withoutSecrets(error) }, 'a connected account could not be checked'),
  );
  if (state === 'ready') await db.transact(payeeKey(payee), (tx) => adoptAccount(tx, payee, account));
  else if (state === 'rejected') await db.transact(payeeKey(payee), (tx) => stopWatching(tx, payee));
}

/** For those who never come back from Stripe's page, and for a review that ends later. */
export const followOnboardings: Job = {
  name: 'follow-onboardings',
  everyMs: 5000,
  async run(service, stopping) {
    const due = await takeDueChecks(service.db, CHECKS_PER_STEP);
    for (const ids of due) if (!stopping.aborted) await checkOnboarding(service, payeeOf(ids));
    return due.length === CHECKS_PER_STEP;
  },
};
