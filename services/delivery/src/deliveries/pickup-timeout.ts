import { duration, earliestNow, setting, type Job, type Tx } from '@tiffin/kit';
import { riders } from '../riders/rider-table.ts';
import { changeDelivery } from './change-delivery.ts';
import { loadDelivery } from './delivery-table.ts';
import { expire, type Clock, type Delivery } from './delivery.ts';

export const pickupTimeout = setting(
  {
    /** @setting How long ready food waits for its rider, and a rider for food that is overdue. */
    TIFFIN_PICKUP_TIMEOUT: duration('15m'),
  },
  (values) => values.TIFFIN_PICKUP_TIMEOUT,
);

export const clockOf = (scope: Parameters<typeof pickupTimeout>[0]): Clock => ({
  now: earliestNow(),
  timeoutMs: pickupTimeout(scope),
});

/** What began at this time or before has timed out. */
export const timedOutSince = ({ now, timeoutMs }: Clock): Date => new Date(now.getTime() - timeoutMs);

interface Overdue {
  readonly orderId: string;
  readonly riderId: string;
}

/** It was found without locks, so it is read again. */
async function freeOverdueRider(tx: Tx, { orderId, riderId }: Overdue): Promise<void> {
  const delivery = await loadDelivery(tx, orderId);
  if (delivery.riderId === riderId) await changeDelivery(tx, expire(delivery, clockOf(tx)));
}

/** A job and not a timer, so that it also covers what version 0.1 assigned. */
export const freeOverdueRiders: Job = {
  name: 'free-overdue-riders',
  everyMs: 1000,
  async run(service) {
    const { db } = service;
    const clock = clockOf(service);
    // No wait begins before the earlier of these two times, and the rule has the rest.
    const candidates = await db.all<Delivery & Overdue>`
      select * from deliveries where state = 'ASSIGNED' and least(ready_at, changed_at) <= ${timedOutSince(clock)}`;
    const overdue = candidates.filter((delivery) => expire(delivery, clock).events.length > 0);
    await Promise.all(
      overdue.map((it) => db.transact([it.orderId, riders.key(it.riderId)], (tx) => freeOverdueRider(tx, it))),
    );
  },
};
