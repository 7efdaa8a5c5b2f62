// The operators' queue: disputes and inquiries that the bank has yet to decide.
import { instant, stripeId } from '@tiffin/contracts';
import { page, pageOf, pageQuery, route, storedGauge, type ProblemCheck, type Queries } from '@tiffin/kit';
import { z } from 'zod';
import { disputesAfter } from './dispute-table.ts';
import { disputeView } from './dispute-view.ts';

export const disputeQueue = route({
  method: 'GET',
  path: '/api/disputes',
  summary: 'List the open disputes and inquiries, soonest due first',
  roles: [],
  query: pageQuery(z.tuple([instant.nullable(), stripeId])).extend({
    closed: z.enum(['true', 'false']).optional().describe('List the closed ones instead'),
  }),
  response: pageOf(disputeView),
  async handle({ db, query: { closed, cursor, limit } }) {
    return page(await disputesAfter(db, closed === 'true', cursor, limit + 1), limit, ({ dueBy, id }) => [dueBy, id]);
  },
});

const nextDue = async (db: Queries): Promise<string | null | undefined> =>
  (await disputesAfter(db, false, undefined, 1))[0]?.dueBy;

/** Waiting for the bank's decision is no problem. */
export const disputeProblem: ProblemCheck = async ({ db }) => {
  const dueBy = await nextDue(db);
  return dueBy ? `a dispute needs evidence by ${dueBy} (answer it in Stripe's dashboard)` : undefined;
};

export const disputeGauges = [
  storedGauge(
    'tiffin_open_disputes',
    'Disputes and inquiries that the bank has yet to decide.',
    [],
    ({ db }) => db.all`select count(*) as value from disputes where not closed`,
  ),
  storedGauge(
    'tiffin_dispute_next_due_timestamp_seconds',
    'The earliest time by which a dispute needs evidence. Absent while none does.',
    [],
    async ({ db }) => {
      const dueBy = await nextDue(db);
      return dueBy ? [{ value: Date.parse(dueBy) / 1000 }] : [];
    },
  ),
];
