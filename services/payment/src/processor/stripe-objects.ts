import { describeRefusal, fromStripeAmount, idOf, type Stripe } from '@tiffin/stripe';
import type { CardRefund, DeclineReason, Dispute, Intent, IntentStatus, Refusal } from './card-processor.ts';

const INTENT_STATUSES: Record<string, IntentStatus> = {
  requires_confirmation: 'unconfirmed',
  requires_action: 'needs_action',
  processing: 'processing',
  requires_capture: 'held',
  succeeded: 'captured',
  // Tiffin creates every intent with a payment method, so one that lacks it has failed an attempt.
  requires_payment_method: 'declined',
  canceled: 'canceled',
};

const REFUND_STATUSES: Record<string, CardRefund['status']> = {
  pending: 'pending',
  requires_action: 'pending',
  succeeded: 'succeeded',
  failed: 'failed',
  canceled: 'failed',
};

export function toIntent(intent: Stripe.PaymentIntent): Intent {
  const status = INTENT_STATUSES[intent.status];
  if (!status) throw new Error(`PaymentIntent ${intent.id} has the unknown status ${intent.status}`);
  return {
    kind: 'intent',
    id: intent.id,
    status,
    captured: fromStripeAmount(intent.amount_received, intent.currency),
    paymentMethod: idOf(intent.payment_method) ?? null,
    ...(!intent.setup_future_usage && { singleUse: true }),
    ...(status === 'needs_action' && intent.client_secret !== null && { clientSecret: intent.client_secret }),
    ...(status === 'declined' && { declineReason: declineReason(intent.last_payment_error ?? {}) }),
  };
}

export function toRefund(refund: Stripe.Refund): CardRefund {
  const status = REFUND_STATUSES[refund.status ?? ''];
  if (!status) throw new Error(`Refund ${refund.id} has the unknown status ${refund.status}`);
  const failure = refund.failure_reason ?? 'unknown';
  return { kind: 'refund', id: refund.id, status, ...(status === 'failed' && { failure }) };
}

/** A status that is not here counts as open, which keeps the store's money where it is. */
const DISPUTE_STAGES: Record<string, Dispute['stage']> = {
  warning_needs_response: 'inquiry',
  warning_under_review: 'inquiry',
  warning_closed: 'closed',
  prevented: 'closed',
  won: 'closed',
  lost: 'closed',
};

/** In the charge's currency. A balance in another one shows only whether the amount is out. */
function withdrawnFor({ amount, currency, balance_transactions: moves }: Stripe.Dispute): number {
  const inCurrency = moves.map((move) => (move.currency === currency ? move.amount : Math.sign(move.amount) * amount));
  return Math.max(0, -inCurrency.reduce((sum, moved) => sum + moved, 0));
}

export function toDispute(dispute: Stripe.Dispute): Dispute {
  const { id, status, reason, currency } = dispute;
  const amount = fromStripeAmount(dispute.amount, currency);
  const withdrawn = fromStripeAmount(withdrawnFor(dispute), currency);
  const awaitsItsMoney = status === 'won' && withdrawn >= amount;
  const stage = awaitsItsMoney ? 'open' : (DISPUTE_STAGES[status] ?? 'open');
  // It is 0 if the bank takes no response.
  const due = status.endsWith('needs_response') ? dispute.evidence_details.due_by : null;
  return { id, stage, amount, withdrawn, status, reason, dueBy: due ? new Date(due * 1000).toISOString() : null };
}

export function toRefusal(error: Stripe.errors.StripeError): Refusal {
  const { code, ...details } = describeRefusal(error);
  return { kind: 'refusal', reason: refusalReason(error), code, details };
}

function refusalReason(error: Stripe.errors.StripeError): DeclineReason {
  if (error.rawType === 'card_error') return declineReason(error);
  if (error.code === 'amount_too_small' || error.code === 'amount_too_large') return 'amount_not_chargeable';
  if (error.statusCode === 403) return 'processor_refused';
  // The error for a payment method that is used up has neither a code nor a param.
  if (error.param === 'payment_method' || /payment ?method/i.test(error.message)) return 'invalid_payment_method';
  return 'processor_refused';
}

/** Other codes, such as `stolen_card`, are not for the cardholder's eyes. */
function declineReason(error: { code?: string; decline_code?: string }): DeclineReason {
  const code = error.decline_code || error.code;
  if (code === 'insufficient_funds' || code === 'expired_card') return code;
  if (code === 'payment_intent_authentication_failure' || code === 'authentication_required') {
    return 'authentication_failed';
  }
  return 'card_declined';
}
