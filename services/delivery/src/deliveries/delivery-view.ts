import { deliveryState, orderId } from '@tiffin/contracts';
import { actsFor, namedObject, notFound, type Caller, type Queries } from '@tiffin/kit';
import { z } from 'zod';
import { findDelivery } from './delivery-table.ts';
import { isStoreLate, type Clock, type Delivery } from './delivery.ts';

export const deliveryParams = z.object({ orderId });

export const deliveryView = namedObject('Delivery', {
  orderId: z.string(),
  state: deliveryState,
  riderId: z.string().nullable(),
  foodReady: z.boolean(),
  readyAt: z.date().describe('When the store expects the food or, once `foodReady`, when it was ready'),
  dueAt: z.date().describe('From when it needs a rider'),
  storeLate: z.boolean().describe('It gets no rider from dispatch until its food is ready'),
  failure: z.string().nullable().describe("The rider's reason, once it has FAILED"),
});

export const viewOf = (delivery: Delivery, clock: Clock): z.input<typeof deliveryView> => ({
  ...delivery,
  storeLate: isStoreLate(delivery, clock),
});

/** Another rider's delivery is answered like one that does not exist. */
export async function deliveryFor(db: Queries, caller: Caller, id: string): Promise<Delivery> {
  const delivery = await findDelivery(db, id);
  if (!delivery || !actsFor(caller, 'rider', delivery.riderId)) throw notFound(`delivery ${id}`);
  return delivery;
}

/** Null if the service that is asked is down, which must not stop the rider. */
export const orNull = <Value>(asking: Promise<Value>): Promise<Value | null> => asking.catch(() => null);
