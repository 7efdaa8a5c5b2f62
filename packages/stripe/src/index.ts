export { default as Stripe } from 'stripe';
export { connectStripe, type StripeSettings, stripeSettings } from './client.ts';
export { isRefusal, keyMayHaveExpired, writeOnce } from './write-once.ts';
export { withoutSecrets } from './without-secrets.ts';
