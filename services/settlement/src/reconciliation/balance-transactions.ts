// These functions throw Stripe's own errors, which are not fit to log: see `holdIfRefused`.
import { currency, orderId } from '@tiffin/contracts';
import type { Service } from '@tiffin/kit';
import { fromStripeAmount, idOf, unlessMissing, type Stripe } from '@tiffin/stripe';
import { patientStripe } from '../stripe.ts';
import type { Transaction, TransactionKind } from './transaction.ts';

/** By docs.stripe.com/reports/reporting-categories. */
const KIND_OF_CATEGORY: Record<string, TransactionKind> = {
  charge: 'order',
  charge_failure: 'order',
  partial_capture_reversal: 'order',
  refund: 'order',
  refund_failure: 'order',
  dispute: 'order',
  dispute_reversal: 'order',
  transfer: 'transfer',
  transfer_reversal: 'transfer',
  fee: 'fee',
  network_cost: 'fee',
  topup: 'bank',
  topup_reversal: 'bank',
  payout: 'bank',
  payout_reversal: 'bank',
};

const orderIn = (metadata?: Stripe.Metadata | null): string | undefined =>
  orderId.safeParse(metadata?.['orderId']).data;

/** A charge and Tiffin's own refunds name their order. For a dispute or a refund made by hand, only the intent does. */
async function orderOf(
  client: Stripe,
  source: Stripe.Charge | Stripe.Refund | Stripe.Dispute,
): Promise<string | undefined> {
  const [named, intentId] = [orderIn(source.metadata), idOf(source.payment_intent)];
  if (named || !intentId || source.object === 'charge') return named;
  return orderIn((await client.paymentIntents.retrieve(intentId).catch(unlessMissing))?.metadata);
}

async function subjectOf(
  client: Stripe,
  { id, source, reporting_category: category }: Stripe.BalanceTransaction,
): Promise<Pick<Transaction, 'kind' | 'subject'>> {
  const kind = KIND_OF_CATEGORY[category] ?? 'other';
  const own = idOf(source) ?? id;
  const object = typeof source === 'object' ? source : null;
  if (kind === 'transfer') {
    return { kind, subject: object?.object === 'transfer_reversal' ? (idOf(object.transfer) ?? own) : own };
  }
  if (kind !== 'order') return { kind, subject: own };
  if (object?.object !== 'charge' && object?.object !== 'refund' && object?.object !== 'dispute') {
    return { kind: 'other', subject: own };
  }
  const order = await orderOf(client, object);
  return order ? { kind, subject: order } : { kind: 'other', subject: idOf(object.payment_intent) ?? own };
}

/** A page of the transactions in Tiffin's currency that were made from `since` on, in epoch milliseconds. Newest first. */
export async function listTransactions(
  service: Service,
  since: number,
  after?: string,
): Promise<{ transactions: Transaction[]; next?: string }> {
  const [client, code] = [patientStripe(service), currency(service)];
  const { data, has_more: more } = await client.balanceTransactions.list({
    created: { gte: Math.floor(since / 1000) },
    currency: code.toLowerCase(),
    starting_after: after,
    limit: 100,
    expand: ['data.source'],
  });
  const transactions: Transaction[] = [];
  for (const found of data) {
    const { kind, subject } = await subjectOf(client, found);
    transactions.push({
      id: found.id,
      kind,
      subject,
      category: found.reporting_category,
      description: kind === 'other' ? found.description : null,
      amount: fromStripeAmount(found.amount, code),
      fee: fromStripeAmount(found.fee, code),
      createdAt: new Date(found.created * 1000),
    });
  }
  return { transactions, next: more ? data.at(-1)?.id : undefined };
}
