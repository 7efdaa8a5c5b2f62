import Stripe from 'stripe';
import { part, stripeKey } from './stack.ts';

const { hostname: host, port, origin } = new URL(part('sandbox').url);

export const stripe = new Stripe(stripeKey, {
  host,
  port,
  protocol: 'http',
  telemetry: false,
  httpClient: Stripe.createFetchHttpClient(),
});

export async function control(path, body = {}) {
  const response = await fetch(`${origin}/sandbox/${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${stripeKey}` },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path}: ${response.status} ${text}`);
}

export async function withFaults(faults, action) {
  await control('faults', faults);
  try {
    return await action();
  } finally {
    await control('faults');
  }
}

/** The order's PaymentIntents, newest first. */
export async function intentsOf(orderId) {
  const intents = await stripe.paymentIntents.list({ limit: 100 }).autoPagingToArray({ limit: 10_000 });
  return intents.filter((intent) => intent.metadata.orderId === orderId);
}

/** What the card processor holds and keeps for an order. */
export async function onCard(orderId) {
  const card = { held: 0, charged: 0 };
  for (const intent of await intentsOf(orderId)) {
    const refunds = await stripe.refunds.list({ payment_intent: intent.id, limit: 100 });
    const refunded = refunds.data
      .filter(({ status }) => status === 'succeeded')
      .reduce((sum, { amount }) => sum + amount, 0);
    card.held += intent.amount_capturable;
    card.charged += intent.amount_received - refunded;
  }
  return card;
}
