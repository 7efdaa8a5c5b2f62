import { hash } from 'node:crypto';
import { isRefusal, keyMayHaveExpired, type Stripe, writeOnce } from '@tiffin/stripe';
import type { Attempt, CardProcessor, CardRefund, Intent, NewIntent, NewRefund, Refusal } from './card-processor.ts';
import { toIntent, toRefund, toRefusal } from './stripe-objects.ts';

const CLOCK_SKEW_SECONDS = 3600;

export class StripeProcessor implements CardProcessor {
  readonly #stripe: Stripe;
  readonly #currency: string;

  constructor(stripe: Stripe, currency: string) {
    this.#stripe = stripe;
    this.#currency = currency.toLowerCase();
  }

  async createCustomer(consumerId: string): Promise<string> {
    const customer = await writeOnce({
      key: `customer:${hash('sha256', consumerId)}`,
      send: (options) => this.#stripe.customers.create({ metadata: { consumerId } }, options),
      // A customer whose ID was lost has no card and no payment, so a second one does no harm.
      lookUp: () => Promise.resolve(undefined),
      lookUpFirst: false,
    });
    return customer.id;
  }

  createIntent(intent: NewIntent, { key, since }: Attempt): Promise<Intent | Refusal> {
    const { orderId, revision, customer } = intent;
    const params: Stripe.PaymentIntentCreateParams = {
      amount: intent.amount,
      currency: this.#currency,
      customer,
      payment_method: intent.paymentMethod,
      allowed_payment_method_types: ['card'],
      capture_method: 'manual',
      setup_future_usage: 'on_session',
      metadata: { orderId, revision },
    };
    const created = { gte: Math.floor(since / 1000) - CLOCK_SKEW_SECONDS };
    return writeOnce({
      key,
      send: (options) => this.#stripe.paymentIntents.create(params, options),
      lookUp: () =>
        find(
          this.#stripe.paymentIntents.list({ customer, created, limit: 100 }),
          ({ metadata }) => metadata['orderId'] === orderId && metadata['revision'] === String(revision),
        ),
      lookUpFirst: keyMayHaveExpired(since),
    }).then(toIntent, refusalOrThrow);
  }

  confirm(id: string, attempt: Attempt): Promise<Intent | Refusal> {
    return this.#advance(id, attempt, 'unconfirmed', (options) =>
      this.#stripe.paymentIntents.confirm(id, { use_stripe_sdk: true }, options),
    );
  }

  capture(id: string, amount: number, attempt: Attempt): Promise<Intent | Refusal> {
    return this.#advance(id, attempt, 'held', (options) =>
      this.#stripe.paymentIntents.capture(id, { amount_to_capture: amount }, options),
    );
  }

  /** Canceling twice does no harm, so each try has a new key, and a refusal that has passed is not replayed. */
  async cancel(id: string): Promise<Intent> {
    try {
      return toIntent(await this.#stripe.paymentIntents.cancel(id));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const intent = await this.lookUpIntent(id);
      if (intent.status === 'canceled' || intent.status === 'captured') return intent;
      throw error;
    }
  }

  refund({ orderId, intentId, amount }: NewRefund, { key }: Attempt): Promise<CardRefund | Refusal> {
    return writeOnce({
      key,
      send: (options) =>
        this.#stripe.refunds.create({ payment_intent: intentId, amount, metadata: { orderId, key } }, options),
      lookUp: () =>
        find(
          this.#stripe.refunds.list({ payment_intent: intentId, limit: 100 }),
          ({ metadata }) => metadata?.['key'] === key,
        ),
      // Always, since a database restored from a backup has forgotten that it ever asked.
      lookUpFirst: true,
    }).then(toRefund, refusalOrThrow);
  }

  async lookUpIntent(id: string): Promise<Intent> {
    return toIntent(await this.#stripe.paymentIntents.retrieve(id));
  }

  async lookUpRefund(id: string): Promise<CardRefund> {
    return toRefund(await this.#stripe.refunds.retrieve(id));
  }

  /** Moves an intent on from the status `from`. If it has already left that, its present state is the answer. */
  async #advance(
    id: string,
    { key, since }: Attempt,
    from: Intent['status'],
    send: (options: Stripe.RequestOptions) => Promise<Stripe.PaymentIntent>,
  ): Promise<Intent | Refusal> {
    const lookUp = async (): Promise<Intent | undefined> => {
      const intent = await this.lookUpIntent(id);
      return intent.status === from ? undefined : intent;
    };
    try {
      return await writeOnce({
        key,
        send: (options) => send(options).then(toIntent),
        lookUp,
        lookUpFirst: keyMayHaveExpired(since),
      });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return (await lookUp()) ?? toRefusal(error);
    }
  }
}

function refusalOrThrow(error: unknown): Refusal {
  if (isRefusal(error)) return toRefusal(error);
  throw error;
}

async function find<T>(list: AsyncIterable<T>, matches: (item: T) => boolean): Promise<T | undefined> {
  for await (const item of list) if (matches(item)) return item;
  return undefined;
}
