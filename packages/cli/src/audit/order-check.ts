import { orderId, type StripeIntent, type StripeRefund } from '@tiffin/contracts';
import pLimit from 'p-limit';
import { ApiProblem, type ApiClient } from '../client.ts';
import type { Check, Verdict } from './check.ts';
import { Reader, joinAll, joinSome } from './lists.ts';
import { ORDER_LISTS, isBusy, orderDifferences, type Card, type OrderView } from './order-rules.ts';

const CLOCK_SKEW_SECONDS = 300;

type Intent = StripeIntent & { refunds: StripeRefund[] };

function cardOf(intents: Intent[]): Card {
  const sum = (amountOf: (intent: Intent) => number): number => intents.reduce((total, it) => total + amountOf(it), 0);
  return {
    held: sum(({ held }) => held),
    captured: sum(({ captured }) => captured),
    charges: sum(({ captured }) => Number(captured > 0)),
    refunded: sum(({ refunds }) =>
      refunds.reduce((total, it) => total + (it.status === 'succeeded' ? it.amount : 0), 0),
    ),
  };
}

const verdictOn = (view: OrderView): Verdict => ({
  id: view.id,
  differences: orderDifferences(view),
  busy: isBusy(view),
  seen: view,
});

/** Stripe's lists, read back in time beside the orders. It holds only what belongs to orders not yet reached. */
class CardWindow {
  readonly byOrder = new Map<string, Intent[]>();
  readonly #refundsByIntent = new Map<string, StripeRefund[]>();
  readonly #intents: Reader<StripeIntent>;
  readonly #refunds: Reader<StripeRefund>;

  constructor(operator: ApiClient) {
    this.#intents = new Reader(operator.items('/api/audit/stripe-intents'));
    this.#refunds = new Reader(operator.items('/api/audit/stripe-refunds'));
  }

  async readBackTo(seconds: number): Promise<void> {
    for await (const refund of this.#refunds.takeWhile(({ created }) => created >= seconds)) {
      this.#refundsByIntent.set(refund.intentId, [...(this.#refundsByIntent.get(refund.intentId) ?? []), refund]);
    }
    for await (const intent of this.#intents.takeWhile(({ created }) => created >= seconds)) {
      const refunds = this.#refundsByIntent.get(intent.id) ?? [];
      this.#refundsByIntent.delete(intent.id);
      // Other software may use the same Stripe account.
      const id = orderId.safeParse(intent.orderId).data;
      if (id) this.byOrder.set(id, [...(this.byOrder.get(id) ?? []), { ...intent, refunds }]);
    }
  }
}

export function orderCheck(operator: ApiClient, onOrder: () => void): Check {
  /** For the orders that will be read again: intents that payment may not know of. */
  const intentIds = new Map<string, string[]>();
  const limit = pLimit(8);

  function judge(view: Omit<OrderView, 'card'>, intents: Intent[] = []): Verdict {
    const verdict = verdictOn({ ...view, card: cardOf(intents) });
    if (verdict.differences.length > 0)
      intentIds.set(view.id, [...(intentIds.get(view.id) ?? []), ...intents.map(({ id }) => id)]);
    return verdict;
  }

  const retrieve = (id: string): Promise<Intent[]> =>
    limit(() => operator.get<Intent>(`/api/audit/stripe-intents/${id}`)).then(
      (intent) => [intent],
      (error: unknown) => (error instanceof ApiProblem && error.status === 404 ? [] : Promise.reject(error as Error)),
    );

  return {
    name: 'orders',
    subjectOf: (id) => id,
    async *all() {
      const window = new CardWindow(operator);
      for await (const view of joinAll(operator, ORDER_LISTS)) {
        if (view.order) {
          onOrder();
          await window.readBackTo(Date.parse(view.order.placedAt) / 1000 - CLOCK_SKEW_SECONDS);
        }
        yield judge(view, window.byOrder.get(view.id));
        window.byOrder.delete(view.id);
      }
      await window.readBackTo(0);
      for (const [id, intents] of window.byOrder) yield judge({ id }, intents);
    },
    async again(ids) {
      const views = await joinSome(operator, ORDER_LISTS, ids);
      return Promise.all(
        views.map(async (view) => {
          const known = new Set([...(intentIds.get(view.id) ?? []), ...(view.payment?.intentIds ?? [])]);
          return verdictOn({ ...view, card: cardOf((await Promise.all([...known].map(retrieve))).flat()) });
        }),
      );
    },
  };
}
