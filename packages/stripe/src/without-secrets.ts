import Stripe from 'stripe';

const KEY = /\b(?:[sr]k|whsec)_[\w*]+/g;
const PARTLY_MASKED = /[\w-]*\*{3,}[\w*-]*/g;
const CLIENT_SECRET = /_secret_\w+/g;

/** Stripe's own words. A 401 or a 403 quotes part of the key, and other errors may quote a client secret. */
export function safeMessage(error: Stripe.errors.StripeError): string {
  if (error.statusCode === 401) return 'Stripe does not accept TIFFIN_STRIPE_KEY';
  // The SDK puts the request's ID in front, and callers give that separately.
  const message = error.message.replace(`[${error.requestId}] `, '');
  return message.replace(KEY, '[key]').replace(PARTLY_MASKED, '[key]').replace(CLIENT_SECRET, '_[secret]');
}

/** The SDK's errors carry whole objects, client secrets included. This is fit to log, and is no longer a refusal. */
export function withoutSecrets(error: unknown): unknown {
  if (!(error instanceof Stripe.errors.StripeError)) return error;
  const cause = error.detail instanceof Error ? error.detail.message : undefined;
  const facts = [error.type, error.statusCode, error.code, error.param, error.requestId, cause].filter(Boolean);
  return new Error(`${safeMessage(error)} (${facts.join(', ')})`);
}
