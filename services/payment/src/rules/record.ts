import type { Hint } from '../processor/card-processor.ts';
import { type Authorization, isWaitingOnCardholderOrBank } from './authorization.ts';
import type { CallResult } from './call.ts';
import { authorizationOf, type Asker, type Payment } from './payment.ts';

interface Authorize {
  type: 'authorize';
  revision: number;
  consumerId: string;
  total: number;
  paymentMethod?: string;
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
  | { type: 'refund'; refundId: string; amount: number }
  /** The outcome of `payment.call`. */
  | { type: 'result'; result: CallResult }
  | ({ type: 'hint' } & Pick<Hint, 'objectId' | 'status'>)
  /** Time has passed, and a webhook may have been lost. */
  | { type: 'recheck' };

/** Writes the input into the draft as a fact. Nothing is concluded from it here, so order and repeats do not matter. */
export function record(draft: Payment, input: Input): void {
  switch (input.type) {
    case 'authorize':
      return recordAuthorize(draft, input);
    case 'abort':
    case 'adopt': {
      const authorization = open(draft, input.revision);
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
    case 'result':
      return recordResult(draft, input.result);
    case 'hint':
      return recordHint(draft, input);
    case 'recheck':
      for (const it of draft.authorizations) if (isWaitingOnCardholderOrBank(it)) it.stale = true;
      for (const it of draft.refunds) if (it.status === 'pending') it.stale = true;
  }
}

function open(draft: Payment, revision: number): Authorization {
  const known = authorizationOf(draft, revision);
  if (known) return known;
  const authorization: Authorization = { revision, verdict: 'pending' };
  draft.authorizations = [...draft.authorizations, authorization].sort((a, b) => a.revision - b.revision);
  return authorization;
}

function recordAuthorize(draft: Payment, input: Authorize): void {
  const { revision, replyTo } = input;
  const authorization = open(draft, revision);
  draft.waiters.push({ type: 'authorize', revision, replyTo });
  if (authorization.amount !== undefined) return;
  authorization.amount = input.total;
  authorization.deadline = input.deadline;
  draft.consumerId ??= input.consumerId;
  if (revision === 0) draft.paymentMethod = input.paymentMethod;
}

function recordResult(draft: Payment, result: CallResult): void {
  const { call } = draft;
  if (!call) throw new Error(`Payment ${draft.orderId} got a result while it was waiting for none`);
  draft.call = undefined;

  const refund = 'refundId' in call ? draft.refunds.find(({ id }) => id === call.refundId) : undefined;
  const authorization = 'revision' in call ? authorizationOf(draft, call.revision) : undefined;
  if (refund && result.kind === 'refund') {
    Object.assign(refund, { status: result.status, processorId: result.id, failure: result.failure });
  } else if (refund && result.kind === 'refusal') {
    Object.assign(refund, { status: 'failed', failure: result.code });
  } else if (authorization && result.kind === 'intent') {
    authorization.intent = result;
    if (result.status === 'needs_action') authorization.challenged = true;
  } else if (authorization && result.kind === 'refusal') {
    if (call.type === 'capture') draft.captureFailure = result.code;
    else authorization.refusal ??= result.reason;
  } else {
    throw new Error(`Payment ${draft.orderId} got a result of the kind ${result.kind} for ${call.type}`);
  }
}

function recordHint(draft: Payment, { objectId, status }: Pick<Hint, 'objectId' | 'status'>): void {
  for (const it of draft.authorizations) if (it.intent?.id === objectId && it.intent.status !== status) it.stale = true;
  for (const it of draft.refunds) {
    // The webhook about a refund can overtake the answer that gives its ID.
    if (it.status === 'sent' || (it.processorId === objectId && it.status !== status)) it.stale = true;
  }
}
