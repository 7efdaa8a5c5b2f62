import {
  FIRST_ID,
  amount,
  consumerName,
  deliveryAddress,
  deliveryContact,
  deliveryState,
  itemToCarry,
  orderId,
  pickupPoint,
  usualRiderPay,
} from '@tiffin/contracts';
import { page, pageOf, pageQuery, route, type RouteRequest } from '@tiffin/kit';
import { z } from 'zod';
import { assignmentsOf } from '../assignments/assignment-table.ts';
import { assignment } from '../assignments/assignment.ts';
import { openDeliveriesAfter } from './delivery-table.ts';
import { deliveryFor, deliveryParams, deliveryView, orNull, viewOf } from './delivery-view.ts';
import { hasRider } from './delivery.ts';
import { clockOf } from './pickup-timeout.ts';

const jobDetails = z.object({
  pickup: z.object({ name: z.string(), address: z.string() }).nullable(),
  items: z.array(itemToCarry).nullable(),
  address: z.string().nullable(),
  customerName: z.string().nullable(),
  phone: z.string().nullable(),
  riderNote: z.string().nullable(),
  pay: amount.nullable().describe('Without the tip'),
  tip: amount.nullable(),
});
type JobDetails = z.infer<typeof jobDetails>;

const NO_DETAILS: JobDetails = {
  pickup: null,
  items: null,
  address: null,
  customerName: null,
  phone: null,
  riderNote: null,
  pay: null,
  tip: null,
};

/** Delivery stores none of this, so an erasure has nothing to remove here. */
async function askForDetails({
  params,
  service: { peers },
  trace,
}: RouteRequest<{ orderId: string }>): Promise<JobDetails> {
  const [pickup, address, contact, usual] = await Promise.all([
    orNull(peers.ask(pickupPoint, params, trace)),
    orNull(peers.ask(deliveryAddress, params, trace)),
    orNull(peers.ask(deliveryContact, params, trace)),
    orNull(peers.ask(usualRiderPay, params, trace).then((pay) => ({ pay }))),
  ]);
  const known = { ...NO_DETAILS, pickup, items: pickup?.items ?? null, address, pay: usual?.pay ?? null };
  if (!contact) return known;
  const { consumerId, deliveryFee, ...forRider } = contact;
  // The fee stands in until settlement has heard of the order. If settlement cannot be asked, the pay is null.
  const pay = usual && (usual.pay ?? deliveryFee);
  return { ...known, ...forRider, pay, customerName: await orNull(peers.ask(consumerName, { consumerId }, trace)) };
}

const openState = deliveryState.extract(['WAITING', 'ASSIGNED', 'PICKED_UP']);

export const readDeliveries = [
  route({
    method: 'GET',
    path: '/api/deliveries',
    summary: 'List the deliveries that have not ended, oldest first',
    roles: [],
    query: pageQuery(orderId).extend({ state: openState.optional() }),
    response: pageOf(deliveryView),
    async handle(request) {
      const { state, cursor = FIRST_ID, limit } = request.query;
      const found = await openDeliveriesAfter(request.db, state ? [state] : openState.options, cursor, limit + 1);
      const views = found.map((delivery) => viewOf(delivery, clockOf(request)));
      return page(views, limit, (delivery) => delivery.orderId);
    },
  }),
  route({
    method: 'GET',
    path: '/api/deliveries/:orderId',
    summary: 'Read a delivery. While a rider is on it, it has its addresses, items, customer and pay.',
    roles: ['rider'],
    params: deliveryParams,
    response: deliveryView.extend({
      ...jobDetails.shape,
      takenOver: z.boolean().describe('Its rider gets the food from another rider, who had picked it up'),
    }),
    async handle(request) {
      const delivery = await deliveryFor(request.db, request.caller, request.params.orderId);
      const details = hasRider(delivery) ? await askForDetails(request) : NO_DETAILS;
      return { ...viewOf(delivery, clockOf(request)), ...details, takenOver: delivery.relieved.length > 0 };
    },
  }),
  route({
    method: 'GET',
    path: '/api/deliveries/:orderId/assignments',
    summary: "List a delivery's riders, oldest first, with how each one's job ended",
    roles: [],
    params: deliveryParams,
    response: pageOf(assignment),
    async handle({ db, caller, params }) {
      const delivery = await deliveryFor(db, caller, params.orderId);
      return { items: await assignmentsOf(db, [delivery.orderId]), next: null };
    },
  }),
];
