import Stripe from 'stripe';
import { z } from 'zod';

/** The SDK's own default is 80 s. A call that takes longer than this has an unknown outcome, and is made again. */
const TIMEOUT_MS = 10_000;

/** Environment variables, for a service to add to its own. */
export const stripeSettings = {
  /**
   * @setting The secret key. Without it, `tiffin up` runs the sandbox, but not in a folder that has run with a
   * key.
   */
  TIFFIN_STRIPE_KEY: z.string().regex(/^[!-~]+$/, 'must be a secret key, with no spaces or line breaks'),
  /** @setting Stripe's API, or a sandbox. */
  TIFFIN_STRIPE_URL: z
    .url({ protocol: /^https?$/ })
    .regex(/^https?:\/\/[^/?#@]+\/?$/, 'must have only a scheme, a host and a port')
    .default('https://api.stripe.com'),
  /** @setting Verifies Stripe's webhooks. Without it they are refused, and Stripe's own moves are noticed later. */
  TIFFIN_STRIPE_WEBHOOK_SECRET: z.string().min(1).optional(),
};

type StripeSettings = z.infer<z.ZodObject<typeof stripeSettings>>;

/** Retries are the caller's, since they must outlast the process. The SDK keeps connections alive by itself. */
export function connectStripe(settings: StripeSettings, httpClient?: Stripe.StripeConfig['httpClient']): Stripe {
  const url = new URL(settings.TIFFIN_STRIPE_URL);
  const secure = url.protocol === 'https:';
  return new Stripe(settings.TIFFIN_STRIPE_KEY, {
    protocol: secure ? 'https' : 'http',
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: url.port || (secure ? 443 : 80),
    timeout: TIMEOUT_MS,
    ...(httpClient && { httpClient }),
    maxNetworkRetries: 0,
    telemetry: false,
  });
}
