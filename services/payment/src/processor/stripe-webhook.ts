import { Stripe } from '@tiffin/stripe';
import type { Hint } from './card-processor.ts';
import { toIntent, toRefund } from './stripe-objects.ts';

export class InvalidWebhook extends Error {}

/** Checks the signature over the raw bytes. Gives nothing for an event about something that Tiffin did not make. */
export function readWebhook(body: Buffer, signature: string, secret: string): Hint | undefined {
  const event = verify(body, signature, secret);
  const object = event.data.object;
  if (!('object' in object) || (object.object !== 'payment_intent' && object.object !== 'refund')) return undefined;
  const orderId = object.metadata?.['orderId'];
  if (orderId === undefined) return undefined;
  const { status } = object.object === 'refund' ? toRefund(object) : toIntent(object);
  return { eventId: event.id, orderId, objectId: object.id, status };
}

function verify(body: Buffer, signature: string, secret: string): Stripe.Event {
  try {
    return Stripe.webhooks.constructEvent(body, signature, secret);
  } catch {
    // The SDK's error holds the whole payload, so it is not passed on.
    throw new InvalidWebhook('The Stripe-Signature header is missing, too old, or does not match the body.');
  }
}
