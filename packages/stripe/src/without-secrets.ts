import Stripe from 'stripe';

/** The SDK's errors carry whole objects, client secrets included, and may quote part of the key. This is fit to log. */
export function withoutSecrets(error: unknown): unknown {
  if (!(error instanceof Stripe.errors.StripeError)) return error;
  const message = error.statusCode === 401 ? 'Stripe does not accept TIFFIN_STRIPE_KEY' : error.message;
  const cause = error.detail instanceof Error ? error.detail.message : undefined;
  const facts = [error.type, error.statusCode, error.code, error.requestId, cause].filter(Boolean);
  return new Error(`${message} (${facts.join(', ')})`);
}
