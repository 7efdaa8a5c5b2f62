import { Problem, invalidField, noteAction, type RouteRequest, type Service, type Tx } from '@tiffin/kit';
import { describeRefusal, isRefusal } from '@tiffin/stripe';
import { payeeKey, type Payee } from '../ledger/payee.ts';
import { payoutTermsOf } from '../terms/payout-terms-table.ts';
import { payoutTermsFrom, stripeAccountOf, type PayoutTerms, type PayoutTermsBody } from '../terms/terms.ts';
import { checkOnboarding } from './follow-onboarding.ts';
import { findOnboarding, startAgain, stopWatching, watchAccount } from './onboarding-table.ts';
import { asProblem, isPlatformAccount, stateAtStripe } from './stripe-accounts.ts';

/** One that cannot receive transfers yet is taken, since its holder can still complete it. */
async function requireKnown(service: Service, account: string): Promise<void> {
  const state = await stateAtStripe(service, account).catch((error: unknown) => {
    if (!isRefusal(error) || error.statusCode !== 403) return asProblem(service)(error);
    // A restricted key may be unable to read accounts, and still able to transfer.
    return service.log.warn({ account, refusal: describeRefusal(error) }, 'a payout account is saved unchecked');
  });
  if (state === 'unknown_account' || (await isPlatformAccount(service, account))) {
    throw invalidField('payoutAccount', "is not one of this platform's connected accounts at Stripe");
  }
}

/** An account that was taken away may be a former owner's, so it never comes back by itself. */
async function forgetIfOwn(tx: Tx, payee: Payee, account: string | null): Promise<void> {
  if (!account) return;
  const onboarding = await findOnboarding(tx, payee);
  if (onboarding?.account === account) await startAgain(tx, payee, onboarding);
}

/**
 * Works out where a PUT has the payee paid, checks an account that is new at Stripe, and only then lets `save` store it.
 * Terms that come to have no account take the one from the payee's onboarding, once that is ready.
 */
export async function savePayoutTerms(
  { service, db, body, transact }: RouteRequest<unknown, unknown, PayoutTermsBody>,
  payee: Payee,
  save: (tx: Tx, terms: PayoutTerms, last: PayoutTerms | undefined) => Promise<void>,
): Promise<void> {
  const before = await payoutTermsOf(db, payee);
  const wanted = stripeAccountOf(payoutTermsFrom(body, before));
  if (wanted && wanted !== stripeAccountOf(before)) await requireKnown(service, wanted);

  const awaitsOwnAccount = await transact(payeeKey(payee), async (tx) => {
    const last = await payoutTermsOf(tx, payee);
    const terms = payoutTermsFrom(body, last);
    if (![null, wanted, stripeAccountOf(last)].includes(stripeAccountOf(terms))) {
      throw new Problem(409, 'terms_changed', 'The payout method was changed meanwhile. Read the terms again.');
    }
    await save(tx, terms, last);
    if (terms.payoutAccount !== (last?.payoutAccount ?? null)) {
      noteAction(tx, { payoutAccountChanged: true });
      await forgetIfOwn(tx, payee, stripeAccountOf(last));
    }
    if (terms.payoutAccount) await stopWatching(tx, payee);
    return !terms.payoutAccount && last?.payoutAccount !== null && watchAccount(tx, payee);
  });
  if (awaitsOwnAccount) await checkOnboarding(service, payee);
}
