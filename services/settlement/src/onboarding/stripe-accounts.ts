// These functions throw Stripe's own errors, which are not fit to log: see `asProblem`.
import { setTimeout } from 'node:timers/promises';
import { Problem, unavailable, type Service } from '@tiffin/kit';
import {
  LookUpRefused,
  Stripe,
  describeRefusal,
  isRefusal,
  keyMayHaveExpired,
  withoutSecrets,
  writeOnce,
} from '@tiffin/stripe';
import type { Payee } from '../ledger/payee.ts';
import { stripe } from '../stripe.ts';
import { stateOf, type AccountState } from './progress.ts';

/** Stripe answers 403 for an account that is not the platform's, or that is nobody's. */
const NOT_OURS = new Set(['account_invalid', 'platform_account_required', 'resource_missing']);

/** For clocks that disagree with Stripe's. */
const LOOK_BACK_MS = 60 * 60 * 1000;
const KEY_IN_USE = { tries: 20, everyMs: 250 };

/** Stripe collects the holder's details and gives them its Express dashboard. The platform pays the fees. */
const CONTROLLER = {
  stripe_dashboard: { type: 'express' },
  fees: { payer: 'application' },
  losses: { payments: 'application' },
} as const;

export async function stateAtStripe(service: Service, account: string): Promise<AccountState> {
  try {
    return stateOf(await stripe(service).accounts.retrieve(account));
  } catch (error) {
    if (isRefusal(error) && NOT_OURS.has(error.code ?? '')) return 'unknown_account';
    throw error;
  }
}

/** Stripe knows this ID too, and no transfer can go to it. False if the key may not read it. */
export const isPlatformAccount = (service: Service, account: string): Promise<boolean> =>
  stripe(service)
    .accounts.retrieveCurrent()
    .then(
      ({ id }) => id === account,
      () => false,
    );

export interface AccountRequest {
  readonly requestId: string;
  readonly requestedAt: Date;
}

/** Makes the request's one account, or finds it. */
export async function createAccount(service: Service, payee: Payee, request: AccountRequest): Promise<string> {
  const { requestId, requestedAt } = request;
  const { accounts } = stripe(service);
  const params = {
    controller: CONTROLLER,
    capabilities: { transfers: { requested: true } },
    metadata: { requestId, [`${payee.kind}Id`]: payee.id },
  };
  async function lookUp(): Promise<Stripe.Account | undefined> {
    const since = Math.min(requestedAt.getTime(), Date.now()) - LOOK_BACK_MS;
    for await (const made of accounts.list({ created: { gte: Math.floor(since / 1000) }, limit: 100 })) {
      if (made.metadata?.['requestId'] === requestId) return made;
    }
    return undefined;
  }
  const write = {
    key: `account:${requestId}`,
    lookUpFirst: keyMayHaveExpired(requestedAt.getTime()),
    send: (options: Stripe.RequestOptions) => accounts.create(params, options),
    lookUp,
  };
  for (let tries = 1; ; tries += 1) {
    try {
      return (await writeOnce(write)).id;
    } catch (error) {
      // The first of two taps is still at Stripe, and its answer will be this one's too.
      const isInUse = error instanceof Stripe.errors.StripeError && error.code === 'idempotency_key_in_use';
      if (!isInUse || tries === KEY_IN_USE.tries) throw error;
      await setTimeout(KEY_IN_USE.everyMs);
    }
  }
}

export interface WayBack {
  readonly returnUrl: string;
  /** Where a link leads that has expired or been used. */
  readonly refreshUrl: string;
}

/** Whoever has the link can enter the account's details, so it is neither stored nor logged. */
export async function createLink(
  service: Service,
  account: string,
  { returnUrl, refreshUrl }: WayBack,
): Promise<{ url: string; expiresAt: Date }> {
  const params = { account, type: 'account_onboarding', return_url: returnUrl, refresh_url: refreshUrl } as const;
  const link = await stripe(service).accountLinks.create(params);
  return { url: link.url, expiresAt: new Date(link.expires_at * 1000) };
}

/** For a route's `catch` around one of these calls. Stripe's own words are about the platform's account, so only the log gets them. */
export const asProblem =
  ({ log }: Service) =>
  (error: unknown): never => {
    if (isRefusal(error) || error instanceof LookUpRefused) {
      const refusal = isRefusal(error) ? describeRefusal(error) : { message: error.message };
      log.error({ refusal }, 'Stripe refused a call about a connected account');
      throw new Problem(409, 'refused_by_stripe', "Stripe refused this. Support can read why in settlement's log.");
    }
    log.warn({ err: withoutSecrets(error) }, 'Stripe gave no answer about a connected account');
    throw unavailable('Stripe');
  };
