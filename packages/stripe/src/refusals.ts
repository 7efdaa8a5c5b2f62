import Stripe from 'stripe';
import { safeMessage } from './without-secrets.ts';

const REFUSING_STATUSES = new Set([400, 402, 403, 404]);
/** These mean "not now", whatever status they come with. */
const PASSING_CODES = new Set(['idempotency_key_in_use', 'lock_timeout', 'rate_limit']);

interface RefusalDescription {
  /** Stripe's. Many of its errors have none, and get `forbidden` (403), `not_found` (404) or `refused`. */
  code: string;
  message: string;
  requestId: string | undefined;
  param: string | undefined;
}

/** Whether Stripe understood the request and said no. A bad API key, a rate limit or an outage is no such answer. */
export function isRefusal(error: unknown): error is Stripe.errors.StripeError {
  if (!(error instanceof Stripe.errors.StripeError)) return false;
  if (error instanceof Stripe.errors.StripeIdempotencyError || PASSING_CODES.has(error.code ?? '')) return false;
  return REFUSING_STATUSES.has(error.statusCode ?? 0);
}

/** Whether an object that the request names does not exist. If a parameter names it, `param` says which. */
export function isMissing(error: unknown): error is Stripe.errors.StripeError {
  return isRefusal(error) && error.code === 'resource_missing';
}

/** For a `catch`: gives undefined for an object that the account does not have. */
export function unlessMissing(error: unknown): undefined {
  if (isMissing(error)) return undefined;
  throw error;
}

/** Fit to log, and to show to an operator. */
export function describeRefusal(error: Stripe.errors.StripeError): RefusalDescription {
  const fallback = error.statusCode === 403 ? 'forbidden' : error.statusCode === 404 ? 'not_found' : 'refused';
  return { code: error.code ?? fallback, message: safeMessage(error), requestId: error.requestId, param: error.param };
}
