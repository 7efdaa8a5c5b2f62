import { failureReason, id, pickupPoint } from '@tiffin/contracts';
import { Problem, actsFor, noteAction, route, type RouteRequest, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import { findRider, riders } from '../riders/rider-table.ts';
import { refuseIfSuspended } from '../riders/rider.ts';
import { changeDelivery } from './change-delivery.ts';
import { loadDelivery } from './delivery-table.ts';
import { deliveryFor, deliveryParams, deliveryView, orNull, viewOf } from './delivery-view.ts';
import { complete, decline, fail, pickUp, reassign, type Delivery, type DeliveryDecision } from './delivery.ts';
import { clockOf } from './pickup-timeout.ts';

type Decide = (delivery: Delivery, tx: Tx) => DeliveryDecision | Promise<DeliveryDecision>;

async function change(
  request: RouteRequest<{ orderId: string }>,
  decide: Decide,
  ...otherKeys: string[]
): Promise<z.input<typeof deliveryView>> {
  const { caller, db, transact } = request;
  const { orderId } = request.params;
  let changed: Delivery | undefined;
  await transact([orderId, ...otherKeys], async (tx) => {
    const before = await deliveryFor(tx, caller, orderId);
    const decision = await decide(before, tx);
    if (decision.refuse === 'not_ready') throw new Problem(409, decision.refuse, "The store's ticket is not READY.");
    if (decision.refuse)
      throw new Problem(409, decision.refuse, `That cannot be done to a delivery that is ${before.state}.`);
    await changeDelivery(tx, decision);
    changed = decision.state;
  });
  // A repeat shows the delivery as it is now, when it may be another rider's.
  const delivery = changed ?? (await loadDelivery(db, orderId));
  const isTheirs = actsFor(caller, 'rider', delivery.riderId);
  return viewOf(isTheirs ? delivery : { ...delivery, riderId: null, failure: null }, clockOf(request));
}

async function requireFree(tx: Tx, riderId: string): Promise<void> {
  const rider = await findRider(tx, riderId);
  if (!rider) throw new Problem(422, 'unknown_rider', `There is no rider ${riderId}.`);
  refuseIfSuspended(rider);
  if (rider.orderId) throw new Problem(409, 'rider_busy', `The rider ${riderId} has the order ${rider.orderId}.`);
  if (!rider.available) throw new Problem(409, 'rider_offline', `The rider ${riderId} is offline.`);
}

const action = { method: 'POST', roles: ['rider'], params: deliveryParams, response: deliveryView } as const;

export const deliveryRoutes = [
  route({
    ...action,
    path: '/api/deliveries/:orderId/decline',
    summary: 'Give a job back, before pickup',
    handle: (request) => change(request, (delivery, tx) => decline(delivery, tx.now)),
  }),
  route({
    ...action,
    path: '/api/deliveries/:orderId/pickup',
    summary: "Pick the order up. The store's ticket must be READY.",
    async handle(request) {
      // The kitchen is asked, because the rider may be quicker than its event. While it is down, our copy decides.
      const ticket = await orNull(request.service.peers.ask(pickupPoint, request.params, request.trace));
      return change(request, (delivery, tx) =>
        pickUp(delivery, ticket ? ticket.state === 'READY' : delivery.foodReady, tx.now),
      );
    },
  }),
  route({
    ...action,
    path: '/api/deliveries/:orderId/complete',
    summary: 'Hand the order over',
    handle: (request) => change(request, (delivery, tx) => complete(delivery, tx.now)),
  }),
  route({
    ...action,
    path: '/api/deliveries/:orderId/fail',
    summary: 'Say that the order cannot be handed over. An operator then names the fault.',
    body: z.object({ reason: failureReason }),
    handle: (request) => change(request, (delivery, tx) => fail(delivery, request.body.reason, tx.now)),
  }),
  route({
    ...action,
    roles: [],
    path: '/api/deliveries/:orderId/assign',
    summary: 'Give a delivery to a rider who is online and free. After pickup, they take the food over.',
    body: z.object({ riderId: id }),
    handle(request) {
      const { riderId } = request.body;
      const decide: Decide = async (delivery, tx) => {
        noteAction(tx, { riderId });
        const decision = reassign(delivery, riderId, clockOf(tx));
        if (!decision.refuse && delivery.riderId !== riderId) await requireFree(tx, riderId);
        return decision;
      };
      return change(request, decide, riders.key(riderId));
    },
  }),
];
