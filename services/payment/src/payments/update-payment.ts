import { paymentEvents } from '@tiffin/contracts';
import {
  type DataOf,
  earliestNow,
  type MessageType,
  type OutsideCall,
  outsideCall,
  reply,
  storedJson,
  type Timer,
  timer,
  type Tx,
} from '@tiffin/kit';
import { saveDisputes } from '../disputes/dispute-table.ts';
import { answerByEvent, type Reply } from './answer.ts';
import { challengeTimeout } from './challenge-timeout.ts';
import { type Call, type CallResult, callSchema, idempotencyKeyOf, NO_NEWS } from './call.ts';
import { decide, type Effect } from './decide.ts';
import { newPayment } from './payment.ts';
import type { Input } from './record.ts';
import { reportFailures } from './failures.ts';
import { stripe } from '../processor/settings.ts';
import { makeCall } from './make-call.ts';
import { findPayment, savePayment } from './payment-table.ts';

type EventData = { [Type in keyof typeof paymentEvents]: DataOf<(typeof paymentEvents)[Type]> };

/** The mapped type lets the compiler see that each `type` goes with its own `data`. */
function publish<Type extends keyof EventData>(tx: Tx, { type, data }: { type: Type; data: EventData[Type] }): void {
  const events: { [Name in keyof EventData]: MessageType<EventData[Name]> } = paymentEvents;
  tx.publish<EventData[Type]>(events[type], data);
}

function answer(tx: Tx, orderId: string, { to, refusal }: Reply): void {
  if (!('byEvent' in to)) return reply(tx, to, refusal);
  const type = answerByEvent(to.byEvent, refusal);
  if (type === 'CardDeclined') tx.publish(paymentEvents.CardDeclined, { orderId, reason: refusal ?? 'unknown' });
  else if (type) tx.publish(paymentEvents[type], { orderId });
}

function carryOut(tx: Tx, orderId: string, effect: Effect): void {
  switch (effect.type) {
    case 'reply':
      return answer(tx, orderId, effect);
    case 'call':
      return processorCall.request(tx, orderId, effect.call, idempotencyKeyOf(effect.call));
    case 'recheck':
      return recheckTimer.set(tx, orderId, new Date(effect.at));
  }
}

/** Gives the input to the rules, and stores all that they decide. The transaction must hold the order's key. */
export async function updatePayment(tx: Tx, orderId: string, input: Input): Promise<void> {
  const before = (await findPayment(tx, orderId)) ?? newPayment(orderId);
  const { state, events, effects } = decide(before, input, earliestNow().getTime(), challengeTimeout(tx));
  await savePayment(tx, state);
  if (state.disputes && state.disputes !== before.disputes) await saveDisputes(tx, orderId, state.disputes);
  for (const event of events) {
    if (event.type === 'PaymentChanged') event.data.changedAt = tx.now.toISOString();
    publish(tx, event);
  }
  for (const effect of effects) carryOut(tx, orderId, effect);
  reportFailures(tx, before, state);
}

export const processorCall: OutsideCall<Call, CallResult> = outsideCall('card-processor', {
  input: storedJson('call', callSchema),
  perform: makeCall,
  room: stripe.room,
  record: (tx, { orderId }, result) => updatePayment(tx, orderId, { type: 'result', result }),
  resultIfDiscarded: ({ type }) => (type === 'lookUpRefund' ? NO_NEWS : undefined),
});

export const recheckTimer: Timer = timer('recheck-payment', (tx, orderId) =>
  updatePayment(tx, orderId, { type: 'recheck' }),
);
