import { sumOfRefunds } from '@tiffin/contracts';
import { replyToSchema } from '@tiffin/kit';
import { z } from 'zod';
import { disputeSchema } from '../processor/card-processor.ts';
import { type Authorization, authorizationSchema, isUndecided, mayHold } from './authorization.ts';
import { callSchema } from './call.ts';
import { drawsOnCapture, isUnfinished, type Refund, refundSchema } from './refund.ts';

/** An orchestrator, or for a choreographed order whoever listens. */
const asker = z.union([replyToSchema, z.object({ byEvent: z.enum(['authorize', 'abort']) })]);
export type Asker = z.infer<typeof asker>;

/** A command that has not been answered yet. */
const waiter = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['authorize', 'abort', 'adopt']), revision: z.int(), replyTo: asker }),
  z.object({ type: z.literal('release'), replyTo: asker }),
]);
export type Waiter = z.infer<typeof waiter>;

/** What is wanted for one order, in whatever order that became known, and what the processor is known to have done. */
export const paymentSchema = z.object({
  orderId: z.string(),
  /** The number of `PaymentChanged` events so far. */
  version: z.int(),
  consumerId: z.string().optional(),
  /** As the checkout named it. */
  paymentMethod: z.string().optional(),
  /** In order of revision. */
  authorizations: z.array(authorizationSchema),
  capture: z.enum(['wanted', 'sent', 'done', 'failed']).optional(),
  captureFailure: z.string().optional(),
  released: z.literal(true).optional(),
  /** The hold was gone before the store accepted. */
  lost: z.literal(true).optional(),
  /** The record may lack something, as after a restore or a change made at the processor, so it is to be reconciled. */
  inDoubt: z.literal(true).optional(),
  /** An operator has asked for that, so the processor is searched even if the record seems whole. */
  searchWanted: z.literal(true).optional(),
  /** Refunds that webhooks have named, until it is known whether the call under way made them. */
  refundsHeardOf: z.array(z.string()).optional(),
  /** The part of the charge that the order's own refunds leave alone. It is read from the order before each. */
  tip: z.int().optional(),
  refunds: z.array(refundSchema),
  /** As they were last read, in the order they were found. */
  disputes: z.array(disputeSchema).optional(),
  waiters: z.array(waiter),
  /** The one call whose outcome is not known yet. */
  call: callSchema.optional(),
});
export type Payment = z.infer<typeof paymentSchema>;

export function newPayment(orderId: string): Payment {
  return { orderId, version: 0, authorizations: [], refunds: [], waiters: [] };
}

/** A copy that the rules may change. Intents, disputes, waiters and calls are only ever replaced, so it shares those. */
export function draftOf(payment: Payment): Payment {
  return {
    ...payment,
    authorizations: payment.authorizations.map((authorization) => ({ ...authorization })),
    refunds: payment.refunds.map((refund) => ({ ...refund })),
    waiters: [...payment.waiters],
  };
}

export function authorizationOf(payment: Payment, revision: number): Authorization | undefined {
  return payment.authorizations.find((authorization) => authorization.revision === revision);
}

/** The revision's authorization, which is added to the draft if it is new. */
export function ensureAuthorization(draft: Payment, revision: number): Authorization {
  const known = authorizationOf(draft, revision);
  if (known) return known;
  const authorization: Authorization = { revision, verdict: 'pending' };
  draft.authorizations = [...draft.authorizations, authorization].sort((a, b) => a.revision - b.revision);
  return authorization;
}

/** Until this ends, no capture or refund is given up, and no release is answered. */
export function isReconciling({ inDoubt, call }: Payment): boolean {
  return inDoubt === true || call?.type === 'reconcile';
}

/** The one to capture: the checkout's, or the latest revision that was approved and adopted. */
export function inForce(payment: Payment): Authorization | undefined {
  return payment.authorizations.findLast((it) => it.verdict === 'approved' && (it.revision === 0 || it.adopted));
}

/** Whether a later revision may yet replace the one in force. A capture waits for that, or it would take the old total. */
export function isBeingRevised(payment: Payment): boolean {
  const revision = inForce(payment)?.revision ?? -1;
  return payment.authorizations.some((it) => it.revision > revision && (isUndecided(it) || it.verdict === 'approved'));
}

/** The store has accepted, and the hold to capture is not known yet. */
export function isWaitingToCapture({ capture, released, call }: Payment): boolean {
  return capture === 'wanted' && !released && !call;
}

/** Whether whatever this authorization holds or has charged should go back to the cardholder. */
export function isUnwanted(payment: Payment, authorization: Authorization): boolean {
  if (payment.released) return true;
  if (authorization.verdict !== 'approved') return !isUndecided(authorization);
  return payment.capture === 'failed' || authorization.revision < (inForce(payment)?.revision ?? 0);
}

/** While this lasts the processor takes no refund, so none is sent. */
export function isDisputed({ disputes = [] }: Payment): boolean {
  return disputes.some(({ stage }) => stage === 'open');
}

/** Whether it is unfinished, and not merely waiting for a dispute to close. */
export function isOnItsWay(payment: Payment, refund: Refund): boolean {
  return isUnfinished(refund) && !(refund.status === 'wanted' && isDisputed(payment));
}

/** A lost dispute can take more than refunds had left. */
export function unrefunded(payment: Payment, { revision, intent }: Authorization): number {
  const refunds = payment.refunds.filter((refund) => refund.revision === revision && drawsOnCapture(refund));
  return Math.max(0, (intent?.captured ?? 0) - sumOfRefunds(refunds));
}

/** What a release has to send back now. After one such refund has failed, another would too: that takes an operator. */
export function owedBack(payment: Payment, authorization: Authorization): number {
  const givenUp = releaseRefunds(payment, authorization).some(({ status, retried }) => status === 'failed' && !retried);
  return givenUp || isDisputed(payment) || !isUnwanted(payment, authorization) ? 0 : unrefunded(payment, authorization);
}

export function releaseRefunds(payment: Payment, { revision }: Authorization): Refund[] {
  return payment.refunds.filter((refund) => refund.cause === 'release' && refund.revision === revision);
}

/** Whether an unwanted authorization holds nothing, never can, and has had its refund answered or put off. */
export function isCleared(payment: Payment, authorization: Authorization): boolean {
  const { revision } = authorization;
  const refunding = payment.refunds.some(
    (it) => it.revision === revision && isOnItsWay(payment, it) && it.status !== 'pending',
  );
  return !mayHold(authorization) && !refunding && owedBack(payment, authorization) === 0;
}
