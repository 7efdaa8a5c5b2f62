import { countReplicas, setting, type Job, type Setting } from '@tiffin/kit';
import type Stripe from 'stripe';
import { z } from 'zod';
import { connectStripe, stripeSettings } from './client.ts';
import { pacedHttp } from './paced-http.ts';
import { NO_LIMITS, Pacer, type Limits } from './pacer.ts';

/** From docs.stripe.com/rate-limits. */
const LIVE: Limits = { inAll: 100, perEndpoint: 25 };
const TEST_MODE: Limits = { inAll: 25, perEndpoint: 25 };

/** A request that can wait lets others pass for this long, and is then never overtaken again. */
const YIELD_MS = 10_000;

const rate = z.coerce
  .number()
  .min(0)
  .transform((perSecond) => perSecond || Infinity)
  .optional();

const settings = {
  ...stripeSettings,
  /**
   * @setting [100, or 25 with a test key] Requests a second to Stripe in all. Payment gets three quarters, and
   * settlement the rest. 0 is no limit, which is the default with the sandbox.
   */
  TIFFIN_STRIPE_RATE_LIMIT: rate,
  /**
   * @setting [25] Requests a second at each endpoint, from each of those two services. The sandbox has no limit by
   * default.
   */
  TIFFIN_STRIPE_ENDPOINT_RATE_LIMIT: rate,
};

function accountLimits(values: z.infer<z.ZodObject<typeof settings>>): Limits {
  const isStripe = new URL(values.TIFFIN_STRIPE_URL).hostname === 'api.stripe.com';
  const usual = /^[sr]k_live_/.test(values.TIFFIN_STRIPE_KEY) ? LIVE : isStripe ? TEST_MODE : NO_LIMITS;
  return {
    inAll: values.TIFFIN_STRIPE_RATE_LIMIT ?? usual.inAll,
    perEndpoint: values.TIFFIN_STRIPE_ENDPOINT_RATE_LIMIT ?? usual.perEndpoint,
  };
}

interface StripeAccess {
  readonly client: Setting<Stripe>;
  /** For audits and imports, whose requests let the other client's go first. */
  readonly patientClient: Setting<Stripe>;
  /** For an outside call that uses a client. */
  readonly room: Setting<number>;
  /** List it among the service's jobs. */
  readonly shareLimits: Job;
}

/** A service's clients. Its replicas divide `share` of the account's limit in all, and each endpoint's limit, among them. */
export function stripeAccess(share: number): StripeAccess {
  const access = setting(settings, (values) => {
    const account = accountLimits(values);
    const limits = { ...account, inAll: account.inAll * share };
    const pacer = new Pacer(limits);
    const client = connectStripe(values, pacedHttp(pacer));
    return { limits, pacer, client, patientClient: connectStripe(values, pacedHttp(pacer, YIELD_MS)) };
  });
  return {
    client: (context) => access(context).client,
    patientClient: (context) => access(context).patientClient,
    room: (context) => access(context).pacer.room,
    shareLimits: {
      name: 'share-stripe-limits',
      everyMs: 5000,
      async run(service) {
        const { limits, pacer } = access(service);
        if (Math.min(limits.inAll, limits.perEndpoint) === Infinity) return;
        const replicas = await countReplicas(service.db);
        pacer.limits = { inAll: limits.inAll / replicas, perEndpoint: limits.perEndpoint / replicas };
      },
    },
  };
}
