import { namedObject, type Service } from '@tiffin/kit';
import { z } from 'zod';
import { payeeKey, type Payee } from '../ledger/payee.ts';
import { payoutTermsOf } from '../terms/payout-terms-table.ts';
import { adoptAccount } from './follow-onboarding.ts';
import { findOnboarding } from './onboarding-table.ts';
import { onboardingState } from './progress.ts';
import { asProblem, stateAtStripe } from './stripe-accounts.ts';

export const progress = namedObject('Onboarding', {
  state: onboardingState,
  account: z.string().nullable().describe('At Stripe: the payout account, or without one the account being set up'),
  isPayoutAccount: z.boolean().describe("A store's own account becomes that once it is ready and the store has terms"),
});
type Progress = z.infer<typeof progress>;

/** What Stripe says now. Someone who has just come back from its page need not wait for the next check. */
export async function readProgress(service: Service, payee: Payee): Promise<Progress> {
  const { db } = service;
  const terms = await payoutTermsOf(db, payee);
  if (terms?.payoutMethod === 'bank') return { state: 'by_bank', account: null, isPayoutAccount: false };
  const account = terms?.payoutAccount ?? (await findOnboarding(db, payee))?.account;
  if (!account) return { state: 'not_started', account: null, isPayoutAccount: false };
  const state = await stateAtStripe(service, account).catch(asProblem(service));
  if (terms?.payoutAccount) return { state, account, isPayoutAccount: true };
  if (state === 'ready') await db.transact(payeeKey(payee), (tx) => adoptAccount(tx, payee, account));
  return { state, account, isPayoutAccount: (await payoutTermsOf(db, payee))?.payoutAccount === account };
}
