import type { paymentEvents } from '@tiffin/contracts';
import type { DataOf } from '@tiffin/kit';
import { isUndecided } from './authorization.ts';
import { authorizationOf, type Payment } from './payment.ts';
import type { Refund } from './refund.ts';
import { type Summary, summaryOf } from './summary.ts';

type Events = typeof paymentEvents;
export type PaymentEvent = { [Type in keyof Events]: { type: Type; data: DataOf<Events[Type]> } }[keyof Events];

/** The events that tell how the draft differs from `before`. Counts a `PaymentChanged` in the draft's version. */
export function eventsSince(before: Payment, draft: Payment, now: number): PaymentEvent[] {
  const { orderId } = draft;
  const events: PaymentEvent[] = [];

  const summary = summaryOf(draft);
  if (before.version === 0 || !isSame(summaryOf(before), summary)) {
    draft.version += 1;
    events.push({ type: 'PaymentChanged', data: { orderId, version: draft.version, ...summary } });
  }
  for (const authorization of draft.authorizations) {
    const { revision, challenged } = authorization;
    if (challenged && isUndecided(authorization) && !authorizationOf(before, revision)?.challenged) {
      events.push({ type: 'CardActionRequired', data: { orderId, revision } });
    }
  }
  if (draft.capture === 'done' && before.capture !== 'done') {
    const at = new Date(now).toISOString();
    events.push({ type: 'PaymentCaptured', data: { orderId, amount: summary.captured, at } });
  }
  if (draft.capture === 'failed' && before.capture !== 'failed') {
    events.push({ type: 'CaptureFailed', data: { orderId, reason: draft.captureFailure ?? 'unknown' } });
  }
  for (const { id: refundId, cause, amount, status, failure = 'unknown' } of changedRefunds(before, draft)) {
    if (cause !== 'request') continue;
    const data = { orderId, refundId, amount };
    if (status === 'succeeded') events.push({ type: 'CardRefunded', data });
    if (status === 'failed') events.push({ type: 'CardRefundFailed', data: { ...data, reason: failure } });
  }
  return events;
}

export function changedRefunds(before: Payment, after: Payment): Refund[] {
  return after.refunds.filter(({ status }, index) => status !== before.refunds[index]?.status);
}

function isSame(a: Summary, b: Summary): boolean {
  return a.state === b.state && a.authorized === b.authorized && a.captured === b.captured && a.refunded === b.refunded;
}
