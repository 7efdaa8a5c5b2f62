import type { CallAttempt } from '@tiffin/kit';
import { holdIfRefused, unlessMissing } from '@tiffin/stripe';
import type { Attempt, Intent, Refusal } from '../processor/card-processor.ts';
import { cardProcessor } from '../processor/settings.ts';
import { NO_NEWS, type Call, type CallResult } from './call.ts';
import { callToSend } from './next-call.ts';
import { customerOf, replaceCustomer, type Customer } from '../customers/customers.ts';
import { findPayment } from './payment-table.ts';
import { reconcile } from './reconcile.ts';

/** Throws while the outcome is unknown. */
export async function makeCall(requested: Call, attempt: CallAttempt): Promise<CallResult> {
  const { service } = attempt;
  // A first confirmation follows its request at once, so checkout is spared this read.
  const mayBeUnwanted = requested.type === 'capture' || (requested.type === 'confirm' && attempt.attempt > 1);
  const payment = mayBeUnwanted ? await findPayment(service.db, requested.orderId) : undefined;
  const call = payment ? callToSend(payment, requested) : requested;

  const result = await send(call, attempt).catch(holdIfRefused(attempt));
  if (result.kind === 'refusal') {
    service.log.warn(
      { orderId: call.orderId, call: call.type, code: result.code, stripe: result.details },
      'the card processor refused',
    );
  }
  return result;
}

/** Makes the consumer a new customer if the processor has lost theirs. */
async function createIntent(
  call: Extract<Call, { type: 'createIntent' }>,
  write: Attempt,
  attempt: CallAttempt,
): Promise<Intent | Refusal> {
  const create = async (customer: Customer | 'erased'): Promise<Intent | Refusal> => {
    if (customer === 'erased') return { kind: 'refusal', reason: 'invalid_payment_method', code: 'consumer_erased' };
    // A key that was used with one customer is refused with another.
    const key = customer.isReplacement ? `${write.key}:${customer.processorId}` : write.key;
    return cardProcessor(attempt.service).createIntent({ ...call, customer: customer.processorId }, { ...write, key });
  };
  const customer = await customerOf(attempt, call.consumerId);
  const result = await create(customer);
  const isGone =
    result.kind === 'refusal' && result.code === 'resource_missing' && result.details?.param === 'customer';
  return isGone && customer !== 'erased' ? create(await replaceCustomer(attempt, call.consumerId, customer)) : result;
}

async function send(call: Call, attempt: CallAttempt): Promise<CallResult> {
  const { service, idempotencyKey, requestedAt } = attempt;
  const processor = cardProcessor(service);
  const write = { key: idempotencyKey, since: requestedAt.getTime() };
  switch (call.type) {
    case 'createIntent':
      return createIntent(call, write, attempt);
    case 'confirm':
      return processor.confirm(call.intentId, write);
    case 'capture':
      return processor.capture(call.intentId, call.amount, write);
    case 'cancel':
      return processor.cancel(call.intentId);
    case 'refund':
      return processor.refund(call, { ...attempt, key: idempotencyKey });
    case 'lookUpIntent':
      return processor.lookUpIntent(call.intentId);
    case 'lookUpRefund': {
      const asking = processor.lookUpRefund(call.processorId);
      return call.mayBeMissing ? ((await asking.catch(unlessMissing)) ?? NO_NEWS) : asking;
    }
    case 'reconcile':
      return reconcile(call, attempt);
  }
}
