import { currency } from '@tiffin/contracts';
import { type Env, type Setting, setting } from '@tiffin/kit';
import { connectStripe, stripeSettings } from '@tiffin/stripe';
import type { CardProcessor } from './card-processor.ts';
import { StripeProcessor } from './stripe-processor.ts';

export const stripe = setting(stripeSettings, connectStripe);

export const webhookSecret = setting(stripeSettings, (values) => values.TIFFIN_STRIPE_WEBHOOK_SECRET);

export const cardProcessor: Setting<CardProcessor> = (context: { readonly env: Env }) =>
  new StripeProcessor(stripe(context), currency(context));
