import { adoptedRefundId, type OrderCharge, type Refund as OrderRefund } from '@tiffin/contracts';
import type { FoundIntent } from '../processor/card-processor.ts';
import { hasMoney } from './authorization.ts';
import { type Findings, refundIdIn } from './call.ts';
import { recordDispute } from './disputes.ts';
import { authorizationOf, ensureAuthorization, inForce, type Payment } from './payment.ts';
import { drawsOnCapture, fail, type Refund } from './refund.ts';

/** The failures of a capture that come of looking at the wrong hold, or at none. */
const LOST_TRACK = ['not_authorized', 'hold_expired'];

/** Writes into the draft what a reconciliation found. The processor is right about the card, and the order about its sagas. */
export function recordFindings(draft: Payment, { order, intents }: Findings): void {
  const stands = order?.phase === 'standing' && !draft.released && draft.capture !== 'failed';
  const charged = stands ? inForce(draft)?.revision : undefined;
  for (const found of intents) recordIntent(draft, found, found.revision === charged && found.amount === order?.total);
  for (const { revision, disputes } of intents) {
    for (const dispute of disputes) recordDispute(draft, revision, dispute, order?.refunds ?? []);
  }
  if (!order) return recordNoOrder(draft);
  for (const { revision } of intents) if (revision > order.revision) abandonForgotten(draft, revision);
  // A new doubt has come since the order was read, and perhaps a refund with it.
  if (!draft.inDoubt) recordGrants(draft, order.refunds);
  draft.consumerId ??= order.consumerId;
  if (order.tip) draft.tip = order.tip;
  if (order.phase === 'ended') draft.released = true;
  else if (order.phase !== 'placing') recordApprovals(draft, order, intents);
}

/** Only the processor knows of this revision: a restore has taken it from both the order and the record. */
function abandonForgotten(draft: Payment, revision: number): void {
  const authorization = ensureAuthorization(draft, revision);
  if (authorization.amount === undefined && authorization.verdict === 'pending') authorization.verdict = 'abandoned';
}

/** `isCountedOn`: the order takes this intent's money for its own. */
function recordIntent(draft: Payment, { revision, intent, refunds }: FoundIntent, isCountedOn: boolean): void {
  const authorization = ensureAuthorization(draft, revision);
  // A revision has a second intent only if the first one's ID was lost before it was confirmed.
  if (
    authorization.intent &&
    authorization.intent.id !== intent.id &&
    (hasMoney(authorization.intent) || !hasMoney(intent))
  )
    return;
  authorization.intent = intent;
  if (intent.status !== 'unconfirmed') authorization.confirmed = true;
  if (intent.status === 'needs_action') authorization.challenged = true;
  for (const refund of refunds) recordRefund(draft, revision, refund, isCountedOn);
}

function recordRefund(
  draft: Payment,
  revision: number,
  found: FoundIntent['refunds'][number],
  isCountedOn: boolean,
): void {
  const { id: processorId, amount, status, failure } = found;
  const facts = { amount, status, failure, revision, processorId };
  const ownId = refundIdIn(found.key, draft.orderId);
  const sameId = draft.refunds.find(({ id }) => id === ownId);
  const known =
    draft.refunds.findLast((it) => it.processorId === processorId) ?? (sameId?.processorId ? undefined : sameId);
  const isRelease = ownId?.startsWith('release-');
  // A restored order may have forgotten its cancel, and hears of that refund only if it is adopted.
  const isNews = !ownId || sameId !== undefined || (isRelease && isCountedOn);
  // The order has heard of a failure, which is final. If the money went after all, that is one more refund.
  if (known && (known.status !== 'failed' || status === 'failed')) Object.assign(known, facts);
  else if (isNews) draft.refunds.push({ id: adoptedRefundId(processorId), cause: 'adopted', ...facts });
  else draft.refunds.push({ id: ownId, cause: isRelease ? 'release' : 'request', ...facts });
}

function recordNoOrder(draft: Payment): void {
  if (draft.capture !== 'wanted' || draft.authorizations.some(({ amount }) => amount !== undefined)) return;
  Object.assign(draft, { capture: 'failed', captureFailure: 'not_authorized' });
}

/** A refund goes out only while the order has it granted, and has forgotten no other that it might stand for. */
function recordGrants(draft: Payment, ofOrder: readonly OrderRefund[]): void {
  const inOrder = (refund: Refund): OrderRefund | undefined => ofOrder.find(({ id }) => id === refund.id);
  const isGranted = (refund: Refund): boolean => ['APPROVED', 'SUCCEEDED'].includes(inOrder(refund)?.state ?? '');
  const requested = draft.refunds.filter(({ cause }) => cause === 'request');
  const hasForgotten = requested.some((it) => drawsOnCapture(it) && !isGranted(it) && inOrder(it)?.state !== 'FAILED');
  for (const refund of requested) {
    if (isGranted(refund)) refund.granted ??= inOrder(refund);
    if (refund.status !== 'wanted' || inOrder(refund)?.state === 'SUCCEEDED') continue;
    if (!isGranted(refund)) fail(refund, 'not_granted');
    else if (hasForgotten) fail(refund, 'order_lacks_a_refund');
  }
}

function approve(draft: Payment, revision: number, amount: number): void {
  const authorization = ensureAuthorization(draft, revision);
  Object.assign(authorization, { verdict: 'approved', refusal: undefined, amount });
  if (revision > 0) authorization.adopted = true;
}

/** The order stands, so its checkout was approved, and so was the revision that gave it its total. */
function recordApprovals(draft: Payment, order: OrderCharge, intents: readonly FoundIntent[]): void {
  const lastDecided = order.phase === 'revising' ? order.revision - 1 : order.revision;
  const ofTotal = intents
    .filter(({ revision, amount }) => revision <= lastDecided && amount === order.total)
    .sort((a, b) => a.revision - b.revision);
  const current = inForce(draft);
  const standing =
    ofTotal.findLast(({ intent }) => hasMoney(intent)) ?? (current?.amount === order.total ? current : ofTotal.at(-1));
  approve(draft, 0, authorizationOf(draft, 0)?.amount ?? intents.find(({ revision }) => revision === 0)?.amount ?? 0);
  approve(draft, standing?.revision ?? lastDecided, order.total);
  // A saga adopts only what has been approved, and does so before the order has its new total.
  const revised = intents.find(({ revision }) => revision > lastDecided && authorizationOf(draft, revision)?.adopted);
  if (revised) approve(draft, revised.revision, revised.amount);
  for (const it of draft.authorizations) {
    if (it.revision <= lastDecided && it.verdict === 'pending') it.verdict = 'abandoned';
  }

  if (order.accepted) draft.capture ??= 'wanted';
  const wentAstray = draft.captureFailure ? LOST_TRACK.includes(draft.captureFailure) : draft.capture === 'sent';
  if (wentAstray && hasMoney(inForce(draft)?.intent))
    Object.assign(draft, { capture: 'wanted', captureFailure: undefined });
}
