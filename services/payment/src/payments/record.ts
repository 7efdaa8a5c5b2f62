import type { Hint, Intent } from '../processor/card-processor.ts';
import { type Authorization, hasMoney, isWaitingOnCardholderOrBank } from './authorization.ts';
import type { Call, CallResult } from './call.ts';
import { undecidedDisputes } from './disputes.ts';
import { recordFindings } from './findings.ts';
import {
  authorizationOf,
  ensureAuthorization,
  inForce,
  isWaitingToCapture,
  type Asker,
  type Payment,
} from './payment.ts';
import { needsRecheck } from './refund.ts';

interface Authorize {
  type: 'authorize';
  revision: number;
  consumerId: string;
  total: number;
  paymentMethod?: string;
  saveCard?: boolean;
  /** In epoch milliseconds. */
  deadline?: number;
  replyTo: Asker;
}

export type Input =
  | Authorize
  | { type: 'abort' | 'adopt'; revision: number; replyTo: Asker }
  | { type: 'release'; replyTo: Asker }
  /** An operator wants a release's failed refund sent again. */
  | { type: 'retryRelease' }
  | { type: 'capture' }
  /** `amount` is the card's part. */
  | { type: 'refund'; refundId: string; amount: number }
  /** An operator, or a payout run, doubts the record. */
  | { type: 'reconcile' }
  /** The outcome of `payment.call`. */
  | { type: 'result'; result: CallResult }
  | ({ type: 'hint' } & Pick<Hint, 'objectId' | 'status'>)
  /** Time has passed, and a webhook may have been lost. */
  | { type: 'recheck' };

/** Writes the input into the draft as a fact. Nothing is concluded from it here, so order and repeats do not matter. */
export function record(draft: Payment, input: Input): void {
  if (raisesDoubt(draft, input)) draft.inDoubt = true;
  switch (input.type) {
    case 'authorize':
      return recordAuthorize(draft, input);
    case 'abort':
    case 'adopt': {
      const authorization = ensureAuthorization(draft, input.revision);
      if (input.type === 'adopt') authorization.adopted = true;
      else if (authorization.verdict === 'pending') authorization.verdict = 'abandoned';
      draft.waiters.push(input);
      return;
    }
    case 'release':
      draft.released = true;
      draft.waiters.push(input);
      return;
    case 'retryRelease':
      for (const it of draft.refunds) if (it.cause === 'release' && it.status === 'failed') it.retried = true;
      return;
    case 'capture':
      draft.capture ??= 'wanted';
      return;
    case 'refund':
      if (draft.refunds.some(({ id }) => id === input.refundId)) return;
      draft.refunds.push({ id: input.refundId, cause: 'request', amount: input.amount, status: 'wanted' });
      return;
    case 'reconcile':
      draft.searchWanted = true;
      return;
    case 'result':
      return recordResult(draft, input.result);
    case 'hint':
      return recordHint(draft, input);
    case 'recheck':
      for (const it of draft.authorizations) if (isWaitingOnCardholderOrBank(it)) it.stale = true;
      for (const it of draft.refunds) if (needsRecheck(it)) it.stale = true;
  }
}

/** Whether the input takes for granted something that the record lacks, which a restore may have lost. */
function raisesDoubt(payment: Payment, input: Input): boolean {
  const isFunded = hasMoney(inForce(payment)?.intent);
  switch (input.type) {
    case 'authorize':
      return input.revision > 0 && !inForce(payment);
    case 'abort':
      return authorizationOf(payment, input.revision)?.amount === undefined;
    case 'adopt':
      return authorizationOf(payment, input.revision)?.verdict !== 'approved';
    case 'capture':
    case 'release':
      return !isFunded;
    case 'refund':
      // Always: it may be one that a restored order grants anew, or that a restored payment hears of again.
      return true;
    case 'recheck':
      return isWaitingToCapture(payment) || undecidedDisputes(payment).length > 0;
    case 'hint':
      return input.status === 'disputed';
    default:
      return input.type === 'reconcile';
  }
}

function recordAuthorize(draft: Payment, input: Authorize): void {
  const { revision, replyTo } = input;
  const authorization = ensureAuthorization(draft, revision);
  draft.waiters.push({ type: 'authorize', revision, replyTo });
  if (authorization.amount !== undefined) return;
  authorization.amount = input.total;
  authorization.deadline = input.deadline;
  draft.consumerId ??= input.consumerId;
  if (input.saveCard === false) authorization.singleUse = true;
  if (revision === 0) draft.paymentMethod = input.paymentMethod;
  else authorization.paymentMethod = input.paymentMethod;
}

function recordResult(draft: Payment, result: CallResult): void {
  const { call } = draft;
  if (!call) throw new Error(`Payment ${draft.orderId} got a result while it was waiting for none`);
  draft.call = undefined;

  const refund = 'refundId' in call ? draft.refunds.find(({ id }) => id === call.refundId) : undefined;
  const authorization = 'revision' in call ? authorizationOf(draft, call.revision) : undefined;
  if (call.type === 'reconcile' && result.kind === 'findings') {
    recordFindings(draft, result);
  } else if (refund && result.kind === 'refund') {
    Object.assign(refund, { status: result.status, processorId: result.id, failure: result.failure });
    refund.mayBeMissing = undefined;
  } else if (refund && call.type === 'lookUpRefund' && result.kind === 'no_news') {
    refund.mayBeMissing = true;
  } else if (refund && result.kind === 'refusal') {
    Object.assign(refund, { status: 'refused', failure: result.code });
    draft.inDoubt = true;
  } else if (authorization && result.kind === 'intent') {
    if (isUnexpected(draft, call, authorization, result)) draft.inDoubt = true;
    authorization.intent = result;
    if (result.status === 'needs_action') authorization.challenged = true;
  } else if (authorization && result.kind === 'refusal') {
    if (call.type === 'capture') draft.captureFailure = result.code;
    else authorization.refusal ??= result.reason;
  } else {
    throw new Error(`Payment ${draft.orderId} got a result of the kind ${result.kind} for ${call.type}`);
  }
}

/** Whether the intent has moved in a way that this record did not cause. */
function isUnexpected(payment: Payment, call: Call, authorization: Authorization, now: Intent): boolean {
  if (now.status === authorization.intent?.status) return false;
  if (now.status === 'captured') return payment.capture !== 'sent';
  return now.status === 'canceled' && authorization === inForce(payment) && (call.type !== 'cancel' || !!now.wasGone);
}

function recordHint(draft: Payment, { objectId, status }: Pick<Hint, 'objectId' | 'status'>): void {
  for (const it of draft.authorizations) if (it.intent?.id === objectId && it.intent.status !== status) it.stale = true;
  if (status !== 'pending' && status !== 'succeeded' && status !== 'failed') return;
  for (const it of draft.refunds) {
    // The webhook about a refund can overtake the answer that gives its ID.
    if (it.status === 'sent' || (it.processorId === objectId && it.status !== status)) it.stale = true;
  }
  draft.refundsHeardOf = [...(draft.refundsHeardOf ?? []), objectId];
}
