import { type Authorization, type AuthorizationRefusal, hasMoney, isUndecided } from './authorization.ts';
import { cardFor } from './card.ts';
import { metADispute, retryOvertakenReleases } from './disputes.ts';
import {
  authorizationOf,
  inForce,
  isBeingRevised,
  isCleared,
  isDisputed,
  isReconciling,
  type Payment,
  unrefunded,
} from './payment.ts';
import { drawsOnCapture, fail, isFound, type Refund } from './refund.ts';

/** Draws every conclusion from the draft's facts that needs no call. */
export function conclude(draft: Payment, now: number): void {
  for (const authorization of draft.authorizations) concludeAuthorization(draft, authorization, now);
  concludeRefundsHeardOf(draft);
  retryOvertakenReleases(draft);
  if (isReconciling(draft)) return;
  concludeCapture(draft);
  concludeLoss(draft);
  for (const refund of draft.refunds) concludeRefund(draft, refund);
}

/** Whether the authorization has been asked for, and a revision's checkout has been approved. */
export function mayProceed(payment: Payment, { revision, amount }: Authorization): boolean {
  return amount !== undefined && (revision === 0 || authorizationOf(payment, 0)?.verdict === 'approved');
}

function concludeAuthorization(draft: Payment, authorization: Authorization, now: number): void {
  if (authorization.verdict !== 'pending' || authorization.amount === undefined) return;
  if (now >= (authorization.deadline ?? Infinity)) {
    authorization.verdict = 'abandoned';
    // A restored database may have forgotten that it answered in time.
    draft.inDoubt = true;
    return;
  }
  authorization.refusal ??= reasonToRefuse(draft, authorization);
  if (!isUndecided(authorization)) {
    if (isCleared(draft, authorization)) authorization.verdict = 'refused';
  } else if (mayProceed(draft, authorization)) {
    if (authorization.amount === 0 || hasMoney(authorization.intent)) authorization.verdict = 'approved';
  }
}

function reasonToRefuse(payment: Payment, authorization: Authorization): AuthorizationRefusal | undefined {
  const { intent, amount } = authorization;
  if (intent?.status === 'declined') return intent.declineReason ?? 'card_declined';
  const captureBegun = payment.capture !== undefined && payment.capture !== 'wanted';
  if (payment.released || captureBegun || checkoutFailed(payment)) return 'payment_closed';
  if (intent?.status === 'canceled') return 'processor_refused';
  if (amount === 0 || !mayProceed(payment, authorization) || cardFor(payment, authorization)) return undefined;
  const wasNotSaved = payment.authorizations.some((it) => it.verdict === 'approved' && (it.intent ?? it).singleUse);
  return wasNotSaved ? 'payment_method_required' : 'invalid_payment_method';
}

function checkoutFailed(payment: Payment): boolean {
  const verdict = authorizationOf(payment, 0)?.verdict;
  return verdict === 'refused' || verdict === 'abandoned';
}

function concludeCapture(draft: Payment): void {
  if (draft.capture !== 'wanted' && draft.capture !== 'sent') return;
  const authorization = inForce(draft);
  const status = authorization?.intent?.status;
  if (draft.capture === 'sent' && status === 'captured') draft.capture = 'done';
  else if (draft.released || isBeingRevised(draft)) return;
  else if (authorization?.amount === 0 || status === 'captured') draft.capture = 'done';
  else {
    if (authorization && status !== 'held') draft.captureFailure ??= 'hold_expired';
    if (checkoutFailed(draft)) draft.captureFailure ??= 'not_authorized';
    if (draft.captureFailure) draft.capture = 'failed';
  }
}

function concludeLoss(draft: Payment): void {
  if (draft.capture || draft.released || isBeingRevised(draft)) return;
  const authorization = inForce(draft);
  if (authorization?.amount && !hasMoney(authorization.intent)) draft.lost = true;
}

function concludeRefundsHeardOf(draft: Payment): void {
  if (draft.call || !draft.refundsHeardOf) return;
  if (draft.refundsHeardOf.some((id) => !draft.refunds.some((it) => it.processorId === id))) draft.inDoubt = true;
  draft.refundsHeardOf = undefined;
}

function concludeRefund(draft: Payment, refund: Refund): void {
  // While a call is under way, what has been captured and refunded is not known.
  if ((refund.status !== 'wanted' && refund.status !== 'refused') || draft.call) return;
  const authorization = chargeFor(draft, refund);
  if (!authorization) {
    if (draft.capture === 'failed' || draft.released || checkoutFailed(draft)) fail(refund, 'not_captured');
    return;
  }
  if (metADispute(draft, refund)) Object.assign(refund, { status: 'wanted', failure: undefined });
  // What is left depends on how the dispute ends. A refund that is all points needs none of it.
  if (refund.status === 'wanted' && refund.amount > 0 && isDisputed(draft)) return;
  const tip = refund.cause === 'request' ? (draft.tip ?? 0) : 0;
  const left = Math.max(0, unrefunded(draft, authorization) - tip);
  if (refund.amount > left && draft.refunds.some((it) => isFound(it) && drawsOnCapture(it))) {
    if (refund.status === 'refused') refund.reduced = true;
    Object.assign(refund, { amount: left, status: 'wanted', failure: undefined });
  }
  if (refund.status === 'refused') refund.status = 'failed';
  else if (refund.amount === 0) refund.status = 'succeeded';
  else if (refund.amount > left) fail(refund, 'exceeds_capture');
}

/** The authorization whose capture the refund draws on, once there is one. */
export function chargeFor(payment: Payment, { revision }: Refund): Authorization | undefined {
  if (revision !== undefined) return authorizationOf(payment, revision);
  return payment.capture === 'done' ? inForce(payment) : undefined;
}
