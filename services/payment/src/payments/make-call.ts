import type { CallAttempt } from '@tiffin/kit';
import { withoutSecrets } from '@tiffin/stripe';
import { cardProcessor } from '../processor/settings.ts';
import type { Call, CallResult } from '../rules/call.ts';
import { settle } from '../rules/next-call.ts';
import { customerOf } from './customers.ts';
import { findPayment } from './payment-table.ts';

/** Throws while the outcome is unknown. */
export async function makeCall(requested: Call, attempt: CallAttempt): Promise<CallResult> {
  const { service } = attempt;
  // A first confirmation follows its request at once, so checkout is spared this read.
  const mayBeUnwanted = requested.type === 'capture' || (requested.type === 'confirm' && attempt.attempt > 1);
  const payment = mayBeUnwanted ? await findPayment(service.db, requested.orderId) : undefined;
  const call = payment ? settle(payment, requested) : requested;

  const result = await send(call, attempt).catch((error: unknown) => Promise.reject(withoutSecrets(error)));
  if (result.kind === 'refusal') {
    service.log.warn({ orderId: call.orderId, call: call.type, code: result.code }, 'the card processor refused');
  }
  return result;
}

async function send(call: Call, { service, idempotencyKey, requestedAt }: CallAttempt): Promise<CallResult> {
  const processor = cardProcessor(service);
  const attempt = { key: idempotencyKey, since: requestedAt.getTime() };
  switch (call.type) {
    case 'createIntent':
      return processor.createIntent({ ...call, customer: await customerOf(service, call.consumerId) }, attempt);
    case 'confirm':
      return processor.confirm(call.intentId, attempt);
    case 'capture':
      return processor.capture(call.intentId, call.amount, attempt);
    case 'cancel':
      return processor.cancel(call.intentId);
    case 'refund':
      return processor.refund(call, attempt);
    case 'lookUpIntent':
      return processor.lookUpIntent(call.intentId);
    case 'lookUpRefund':
      return processor.lookUpRefund(call.processorId);
  }
}
