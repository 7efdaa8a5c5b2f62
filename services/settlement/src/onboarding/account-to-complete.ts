import { Problem, unavailable, type RouteRequest, type Service } from '@tiffin/kit';
import { isRefusal } from '@tiffin/stripe';
import { payeeKey, type Payee } from '../ledger/payee.ts';
import { beginOnboarding, noteAccount, readOnboarding, startAgain } from './onboarding-table.ts';
import { readProgress } from './read-progress.ts';
import { asProblem, createAccount } from './stripe-accounts.ts';

/** A link to an account that works could change where its money goes, so there is none. */
const NO_LINK = {
  ready: ['already_set_up', 'The account is already set up. Support can change where the money goes.'],
  by_bank: ['paid_by_bank', 'Payouts go by bank transfer. Support can change that.'],
  rejected: ['account_rejected', 'Stripe has closed or rejected the account. Support can set another.'],
  unknown_account: ['unknown_account', 'Stripe does not know the payout account. Support can set another.'],
} as const;

/** The request is stored before it is sent, so every tap and retry sends the same one. */
async function ownAccount(service: Service, payee: Payee): Promise<string> {
  const { db } = service;
  const onboarding = await readOnboarding(db, payee);
  if (onboarding.account) return onboarding.account;
  const made = await createAccount(service, payee, onboarding).catch(async (error: unknown) => {
    // The key would replay this refusal for a day after its cause is gone. A 403 leaves the key unused.
    if (isRefusal(error) && error.statusCode !== 403) await startAgain(db, payee, onboarding);
    return asProblem(service)(error);
  });
  await noteAccount(db, payee, onboarding, made);
  const { account } = await readOnboarding(db, payee);
  if (!account) throw unavailable('Stripe');
  return account;
}

/** The account that the payee may enter details for. A payee that has none gets one. */
export async function accountToComplete(
  { service, db, transact }: Pick<RouteRequest, 'service' | 'db' | 'transact'>,
  payee: Payee,
): Promise<string> {
  const { state, account, isPayoutAccount } = await readProgress(service, payee);
  if (state === 'unknown_account' && !isPayoutAccount) {
    // It was deleted, or a test key has been swapped for a live one.
    const lost = await readOnboarding(db, payee);
    if (lost.account === account) await startAgain(db, payee, lost);
  } else if (state === 'not_started') await transact(payeeKey(payee), (tx) => beginOnboarding(tx, payee));
  else if (state !== 'incomplete' && state !== 'in_review') {
    const [code, detail] = NO_LINK[state];
    throw new Problem(409, code, detail);
  }
  return isPayoutAccount && account ? account : ownAccount(service, payee);
}
