import { currency } from '@tiffin/contracts';
import { type Env, type Setting, setting } from '@tiffin/kit';
import { stripeAccess, stripeSettings } from '@tiffin/stripe';
import type { CardProcessor } from './card-processor.ts';
import { StripeProcessor } from './stripe-processor.ts';

/** Settlement has the rest of the account's rate. */
export const stripe = stripeAccess(3 / 4);

export const webhookSecret = setting(stripeSettings, (values) => values.TIFFIN_STRIPE_WEBHOOK_SECRET);

export const cardProcessor: Setting<CardProcessor> = (context: { readonly env: Env }) =>
  new StripeProcessor(stripe.client(context), currency(context));
