import { id } from '@tiffin/contracts';
import {
  namedObject,
  notFound,
  page,
  pageOf,
  pageQuery,
  requireOwner,
  refuseIfOnlyCreating,
  route,
  type Queries,
  type Tx,
} from '@tiffin/kit';
import { z } from 'zod';
import { endedAssignmentsOf } from '../assignments/assignment-table.ts';
import { assignment } from '../assignments/assignment.ts';
import { changeDelivery } from '../deliveries/change-delivery.ts';
import { findJobOf } from '../deliveries/delivery-table.ts';
import { goOffline } from '../deliveries/delivery.ts';
import { findRider, riders, ridersAfter, saveAvailability, saveStanding } from '../riders/rider-table.ts';
import { refuseIfSuspended, standing } from '../riders/rider.ts';

const RECENT_JOBS = 5;

const riderRow = namedObject('RiderRow', {
  id: z.string(),
  standing,
  available: z.boolean(),
  orderId: z.string().nullable().describe('The delivery that the rider has now'),
});
const riderView = namedObject('Rider', {
  ...riderRow.shape,
  recentJobs: z.array(assignment).describe(`The last ${RECENT_JOBS} that have ended, newest first`),
});
const riderPath = { path: '/api/riders/:id', roles: ['rider'], params: z.object({ id }), response: riderView };

const flag = z.enum(['true', 'false']).transform((text) => text === 'true');

async function readRider(db: Queries, riderId: string): Promise<z.input<typeof riderView>> {
  const rider = await findRider(db, riderId);
  if (!rider) throw notFound(`rider ${riderId}`);
  // These are read second, so that a job which is gone from the rider is already among them.
  return { ...rider, recentJobs: await endedAssignmentsOf(db, riderId, RECENT_JOBS) };
}

async function freeJobOf(tx: Tx, riderId: string): Promise<void> {
  const seen = await findJobOf(tx, riderId);
  if (!seen) return;
  await tx.lock(seen.orderId);
  // The job may have been picked up or cancelled meanwhile. No other can have begun, as we hold the rider's key.
  const job = await findJobOf(tx, riderId);
  if (job) await changeDelivery(tx, goOffline(job, tx.now));
}

export const riderRoutes = [
  route({
    method: 'GET',
    path: '/api/riders',
    summary: 'List riders, with their jobs',
    roles: [],
    query: pageQuery(id).extend({
      available: flag.optional(),
      busy: flag.optional(),
      standing: standing.optional(),
      search: z.string().trim().max(200).optional().describe('A part of the ID'),
    }),
    response: pageOf(riderRow),
    handle: async ({ db, query: { cursor = '', limit, ...filter } }) =>
      page(await ridersAfter(db, filter, cursor, limit + 1), limit, (rider) => rider.id),
  }),
  route({
    ...riderPath,
    method: 'PUT',
    summary: 'Go online or offline. Going offline before pickup frees the job.',
    body: z.object({ available: z.boolean() }),
    handle({ caller, params, body: { available }, transact }) {
      requireOwner(caller, 'rider', params.id);
      return transact(riders.key(params.id), async (tx) => {
        if (available) refuseIfSuspended(await findRider(tx, params.id));
        await saveAvailability(tx, params.id, available);
        if (available) tx.afterCommit(() => tx.service.wake('dispatch'));
        else await freeJobOf(tx, params.id);
        return readRider(tx, params.id);
      });
    },
  }),
  route({
    ...riderPath,
    method: 'PUT',
    path: '/api/riders/:id/standing',
    summary: 'Create, suspend or reinstate a rider. With `If-None-Match: *`, only create.',
    roles: [],
    body: z.object({ standing }),
    handle: ({ params, body, transact, http }) =>
      transact(riders.key(params.id), async (tx) => {
        const before = await findRider(tx, params.id);
        if (before) refuseIfOnlyCreating({ http }, `a rider ${params.id}`);
        if (before?.standing !== body.standing) {
          // Whoever a job waits for is online. Any other rider says for themselves when they can ride.
          const available = body.standing === 'active' && (await findJobOf(tx, params.id))?.state === 'ASSIGNED';
          await saveStanding(tx, { id: params.id, standing: body.standing, available });
        }
        return readRider(tx, params.id);
      }),
  }),
  route({
    ...riderPath,
    method: 'GET',
    summary: "Read a rider's availability, their job, and how their last jobs ended",
    handle({ caller, params, db }) {
      requireOwner(caller, 'rider', params.id);
      return readRider(db, params.id);
    },
  }),
];
