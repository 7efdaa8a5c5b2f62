import type { Account } from './account.ts';
import { invalidRequest } from './api-error.ts';
import type { Page } from './collection.ts';
import { checkDivisible, written } from './currencies.ts';
import type { Params } from './params.ts';
import { cardBehind } from './payment-methods.ts';
import { type Charge, newObject, type PaymentIntent, type Refund } from './resources.ts';
import type { TestCard } from './test-cards.ts';
import { announce } from './webhooks.ts';

export function createRefund(account: Account, params: Params): Refund {
  const asked = params.amount('amount');
  const reason = params.oneOf('reason', ['duplicate', 'fraudulent', 'requested_by_customer']) ?? null;
  const intent = account.paymentIntents.get(params.required('payment_intent'), 'payment_intent');
  if (intent.status !== 'succeeded') {
    throw invalidRequest(`This PaymentIntent (${intent.id}) does not have a successful charge to refund.`);
  }
  const left = account.refunds
    .where('payment_intent', intent.id)
    .reduce((rest, refund) => (refund.status === 'failed' ? rest : rest - refund.amount), intent.amount_received);
  if (left === 0) {
    throw invalidRequest(`Charge ${intent.latest_charge} has already been refunded.`, {
      code: 'charge_already_refunded',
    });
  }
  const amount = asked ?? left;
  checkDivisible(amount, intent.currency);
  if (amount > left) {
    // Stripe's errors for this case have no code.
    const [what, limit] =
      amount > intent.amount_received
        ? ['charge amount', intent.amount_received]
        : ['unrefunded amount on charge', left];
    const [wanted, most] = [written(amount, intent.currency), written(limit, intent.currency)];
    throw invalidRequest(`Refund amount (${wanted}) is greater than ${what} (${most})`, { param: 'amount' });
  }
  const refund = account.save<Refund>({
    ...newObject('re', 'refund'),
    status: cardOf(account, intent).refunds === 'succeed_later' ? 'pending' : 'succeeded',
    amount,
    currency: intent.currency,
    payment_intent: intent.id,
    charge: intent.latest_charge,
    reason,
    metadata: params.metadata(),
  });
  announce(account, 'refund.created', refund);
  announce(account, 'charge.refunded', chargeOf(intent, left - amount));
  return refund;
}

export function listRefunds(account: Account, params: Params): Page<object> {
  const page = account.refunds.list(params);
  if (!params.expands('data.payment_intent')) return page;
  return { ...page, data: page.data.map((refund) => withIntent(account, refund)) };
}

export function retrieveRefund(account: Account, params: Params, id: string): object {
  const refund = account.refunds.get(id);
  return params.expands('payment_intent') ? withIntent(account, refund) : refund;
}

export function settleRefund(account: Account, id: string): Refund {
  const refund = account.refunds.get(id);
  if (refund.status !== 'pending') throw invalidRequest(`Refund ${id} is ${refund.status}, not pending.`);
  return announce(account, 'refund.updated', account.save({ ...refund, status: 'succeeded' }));
}

export function failRefund(account: Account, id: string): Refund {
  const refund = account.refunds.get(id);
  if (refund.status === 'failed') throw invalidRequest(`Refund ${id} has already failed.`);
  const failed = account.save({ ...refund, status: 'failed', failure_reason: 'expired_or_canceled_card' });
  return announce(account, 'refund.failed', failed);
}

/** The change that the card's bank has yet to make to this refund, if any. */
export function laterChange(account: Account, refund: Refund): typeof settleRefund | undefined {
  if (refund.status === 'pending') return settleRefund;
  const card = cardOf(account, account.paymentIntents.get(refund.payment_intent));
  return refund.status === 'succeeded' && card.refunds === 'fail_later' ? failRefund : undefined;
}

function cardOf(account: Account, intent: PaymentIntent): TestCard {
  return cardBehind(account.paymentMethods.get(intent.payment_method ?? ''));
}

function withIntent(account: Account, refund: Refund): object {
  return { ...refund, payment_intent: account.paymentIntents.get(refund.payment_intent) };
}

/** Stripe copies an intent's metadata to its charge, but not to a refund. */
function chargeOf(intent: PaymentIntent, unrefunded: number): Charge {
  const { created, livemode, amount, currency, customer, metadata } = intent;
  return {
    id: intent.latest_charge ?? '',
    object: 'charge',
    created,
    livemode,
    amount,
    amount_captured: intent.amount_received,
    amount_refunded: intent.amount_received - unrefunded,
    refunded: unrefunded === 0,
    currency,
    customer,
    payment_intent: intent.id,
    metadata,
  };
}
