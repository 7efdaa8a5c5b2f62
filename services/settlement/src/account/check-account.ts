import { currency } from '@tiffin/contracts';
import { route, storedGauge, type Job, type Queries, type Service } from '@tiffin/kit';
import { Stripe, describeRefusal, isRefusal, withoutSecrets } from '@tiffin/stripe';
import { z } from 'zod';
import { stripe } from '../stripe.ts';
import { accountProblem, problemOf, type AccountProblem } from './account-problem.ts';

/** Throws while Stripe gives no answer. */
async function findProblem(service: Service): Promise<AccountProblem | undefined> {
  const client = stripe(service);
  /** A restricted key may be unable to read this, and still able to transfer. */
  function unreadable(error: unknown): undefined {
    if (!isRefusal(error)) throw error;
    const level = error.statusCode === 404 ? 'debug' : 'warn';
    service.log[level]({ refusal: describeRefusal(error) }, 'the Stripe account could not be checked in full');
    return undefined;
  }
  try {
    const account = await client.accounts.retrieveCurrent().catch(unreadable);
    if (!account) return undefined;
    const { country, capabilities, default_currency: first } = account;
    const problem = problemOf(
      { country, transfers: capabilities?.transfers, currencies: first ? [first] : [] },
      currency(service),
    );
    if (!first || problem?.reason !== 'currency') return problem;
    // An account may settle in further currencies, and then has a balance in each.
    const balance = await client.balance.retrieve().catch(unreadable);
    const others = [...(balance?.available ?? []), ...(balance?.pending ?? [])].map((funds) => funds.currency);
    return problemOf({ currencies: [first, ...others] }, currency(service));
  } catch (error) {
    if (!(error instanceof Stripe.errors.StripeAuthenticationError)) throw withoutSecrets(error);
    return { reason: 'key', detail: 'Stripe does not accept TIFFIN_STRIPE_KEY.' };
  }
}

/** An installation that pays everyone by bank needs no transfers. Its key must still work. */
export const lastProblem = (db: Queries): Promise<AccountProblem | undefined> => db.first`
  select reason, detail from account_check
  where reason = 'key' or reason is not null and (select bool_and(payout_method = 'bank') from payees) is not true`;

/** A job, so that the start does not wait for Stripe. Until that answers, it is tried again every second. */
export const checkAccount: Job = {
  name: 'check-account',
  everyMs: 60_000,
  async run(service) {
    const problem = await findProblem(service);
    await service.db.one`
      insert into account_check (reason, detail) values (${problem?.reason}, ${problem?.detail})
      on conflict (only_row) do update set reason = excluded.reason, detail = excluded.detail`;
    const found = await lastProblem(service.db);
    if (found) service.log.error({ reason: found.reason }, `stores cannot be paid by Stripe. ${found.detail}`);
  },
};

export const accountGauge = storedGauge(
  'tiffin_stripe_account_problem',
  "1 for the reason why the platform's Stripe account cannot transfer in TIFFIN_CURRENCY.",
  ['reason'],
  async ({ db }) => {
    const problem = await lastProblem(db);
    return accountProblem.shape.reason.options.map((reason) => ({ reason, value: Number(reason === problem?.reason) }));
  },
);

export const accountRoute = route({
  method: 'GET',
  path: '/api/settlement/stripe-account',
  summary: "Read why the platform's Stripe account cannot pay stores, if its last check found a reason",
  roles: [],
  response: z.object({ problem: accountProblem.nullable() }),
  handle: async ({ db }) => ({ problem: (await lastProblem(db)) ?? null }),
});
