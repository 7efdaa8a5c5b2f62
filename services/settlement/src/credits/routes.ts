import { amount, creditDecision, creditKey, id, storeKey } from '@tiffin/contracts';
import { answers, namedObject, notFound, noteAction, page, pageOf, pageQuery, route, type Queries } from '@tiffin/kit';
import { v5 as uuidFrom } from 'uuid';
import { z } from 'zod';
import { CREDIT_STATES, MECHANISMS, decisionOn, type Credit } from './credit.ts';
import { findCredit, listCredits } from './credit-table.ts';
import { startCredit } from './start-credit.ts';

const path = '/api/settlement/credits';

const creditRequest = z.object({
  storeId: id,
  consumerId: id,
  amount: amount.min(1),
  reason: z.string().trim().min(1).max(500).describe('The store reads it on its statement'),
});

const creditView = namedObject('Credit', {
  id: z.guid(),
  state: z.enum(CREDIT_STATES),
  mechanism: z.enum(MECHANISMS),
  ...creditRequest.shape,
  refusal: z.string().nullable().describe('insufficient_balance, unknown_consumer, timeout or two_phase_unavailable'),
  createdAt: z.date(),
});

async function readCredit(db: Queries, creditId: string): Promise<Credit> {
  const credit = await findCredit(db, creditId);
  if (!credit) throw notFound(`credit ${creditId}`);
  return credit;
}

export const creditRoutes = [
  route({
    method: 'POST',
    path,
    summary: "Move money from a store's balance to a consumer's points",
    roles: [],
    requiresIdempotencyKey: true,
    body: creditRequest,
    status: 202,
    response: creditView,
    async handle({ db, body, transact, idempotencyId }) {
      // The same request gets the same ID even from a restored database, and the consumer takes each ID once.
      const ownId = uuidFrom(JSON.stringify([idempotencyId, body.storeId, body.consumerId, body.amount]), uuidFrom.URL);
      const creditId = await transact([storeKey(body.storeId), creditKey(ownId)], async (tx) => {
        if (!(await findCredit(tx, ownId))) await startCredit(tx, ownId, body);
        noteAction(tx, { storeId: body.storeId });
        return ownId;
      });
      return readCredit(db, creditId);
    },
  }),
  route({
    method: 'GET',
    path,
    summary: 'List credits, newest first',
    roles: [],
    query: pageQuery(z.guid()),
    response: pageOf(creditView),
    async handle({ db, query: { cursor, limit } }) {
      return page(await listCredits(db, cursor, limit + 1), limit, (row) => row.id);
    },
  }),
  route({
    method: 'GET',
    path: `${path}/:id`,
    summary: 'Read a credit',
    roles: [],
    params: z.object({ id: z.guid() }),
    response: creditView,
    handle: ({ db, params }) => readCredit(db, params.id),
  }),
  answers(creditDecision, ['consumer'], async (db, { creditId }) => ({
    decision: decisionOn(await findCredit(db, creditId)),
  })),
];
