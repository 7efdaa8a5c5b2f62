import type { Account } from './account.ts';
import { invalidRequest } from './api-error.ts';
import { ofRefund, ofRefundFailure, transactionId } from './balance-transactions.ts';
import { chargeOf, unrefunded } from './charges.ts';
import { checkDivisible, formatAmount } from './currencies.ts';
import type { Params } from './params.ts';
import { cardBehind } from './payment-methods.ts';
import { newObject, nowSeconds, type PaymentIntent, type Refund } from './resources.ts';
import type { TestCard } from './test-cards.ts';
import { announce } from './webhooks.ts';

export function createRefund(account: Account, params: Params): Refund {
  const asked = params.amount('amount');
  const reason = params.oneOf('reason', ['duplicate', 'fraudulent', 'requested_by_customer']) ?? null;
  const intent = account.paymentIntents.get(params.required('payment_intent'), 'payment_intent');
  if (intent.status !== 'succeeded') {
    throw invalidRequest(`This PaymentIntent (${intent.id}) does not have a successful charge to refund.`);
  }
  const dispute = account.disputes.where('payment_intent', intent.id).at(-1);
  if (dispute && !dispute.is_charge_refundable) {
    throw invalidRequest(`Charge ${dispute.charge} has been charged back; cannot issue a refund.`, {
      code: 'charge_disputed',
    });
  }
  const left = unrefunded(account, intent);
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
    const [wanted, most] = [formatAmount(amount, intent.currency), formatAmount(limit, intent.currency)];
    throw invalidRequest(`Refund amount (${wanted}) is greater than ${what} (${most})`, { param: 'amount' });
  }
  const fresh = newObject('re', 'refund');
  const refund = account.save<Refund>({
    ...fresh,
    status: cardOf(account, intent).refunds === 'succeed_later' ? 'pending' : 'succeeded',
    amount,
    currency: intent.currency,
    payment_intent: intent.id,
    charge: intent.latest_charge,
    reason,
    balance_transaction: transactionId(fresh.id),
    metadata: params.metadata(),
  });
  account.save(ofRefund(refund));
  announce(account, 'refund.created', refund);
  announce(account, 'charge.refunded', chargeOf(account, intent, left - amount));
  // A full refund answers an inquiry.
  if (amount === left && dispute?.status === 'warning_needs_response') {
    announce(account, 'charge.dispute.closed', account.save({ ...dispute, status: 'warning_closed' }));
  }
  return refund;
}

export function settleRefund(account: Account, id: string): Refund {
  const refund = account.refunds.get(id);
  if (refund.status !== 'pending') throw invalidRequest(`Refund ${id} is ${refund.status}, not pending.`);
  return announce(account, 'refund.updated', account.save({ ...refund, status: 'succeeded' }));
}

export function failRefund(account: Account, id: string, reason = 'expired_or_canceled_card'): Refund {
  const refund = account.refunds.get(id);
  if (refund.status === 'failed') throw invalidRequest(`Refund ${id} has already failed.`);
  const returned = account.save(ofRefundFailure(refund, nowSeconds()));
  const failed = account.save({
    ...refund,
    status: 'failed',
    failure_reason: reason,
    failure_balance_transaction: returned.id,
  });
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
