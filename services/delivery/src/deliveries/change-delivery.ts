import { deliveryEvents } from '@tiffin/contracts';
import type { Tx } from '@tiffin/kit';
import { beginAssignment, endAssignment } from '../assignments/assignment-table.ts';
import { noteAssignment, saveAvailability } from '../riders/rider-table.ts';
import { saveDelivery } from './delivery-table.ts';
import { hasRider, type Delivery, type DeliveryChange, type DeliveryEffect } from './delivery.ts';

function publish(tx: Tx, { riderId, failure, ...delivery }: Delivery, type: keyof typeof deliveryEvents): void {
  const facts = { ...delivery, at: tx.now.toISOString() };
  if (type === 'DeliveryWaiting' || type === 'DeliveryCanceled')
    return tx.publish(deliveryEvents[type], { ...facts, riderId });
  if (!riderId) throw new Error(`The delivery ${delivery.orderId} is ${delivery.state} without a rider`);
  if (type !== 'DeliveryFailed') return tx.publish(deliveryEvents[type], { ...facts, riderId });
  if (!failure) throw new Error(`The delivery ${delivery.orderId} has failed without a reason`);
  tx.publish(deliveryEvents[type], { ...facts, riderId, reason: failure });
}

function carryOut(tx: Tx, orderId: string, effect: DeliveryEffect): Promise<unknown> {
  switch (effect.type) {
    case 'beginAssignment':
      return Promise.all([beginAssignment(tx, orderId, effect), noteAssignment(tx, effect.riderId)]);
    case 'endAssignment':
      return endAssignment(tx, orderId, effect);
    case 'takeOffline':
      return saveAvailability(tx, effect.riderId, false);
  }
}

/** Stores what a rule decided, and publishes its events. To assign a rider or take one offline, hold their key. */
export async function changeDelivery(tx: Tx, { state: delivery, events, effects }: DeliveryChange): Promise<void> {
  await Promise.all([saveDelivery(tx, delivery), ...effects.map((it) => carryOut(tx, delivery.orderId, it))]);
  for (const { type } of events) publish(tx, delivery, type);
  if (!hasRider(delivery) || effects.some(({ type }) => type === 'endAssignment'))
    tx.afterCommit(() => tx.service.wake('dispatch'));
}
