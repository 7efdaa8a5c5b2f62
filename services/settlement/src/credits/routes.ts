import { amount, creditDecision, creditKey, id, storeKey } from '@tiffin/contracts';
import { answers, newId, notFound, page, pageOf, pageQuery, route, type Queries } from '@tiffin/kit';
import { MAX as LAST_ID } from 'uuid';
import { z } from 'zod';
import { CREDIT_STATES, MECHANISMS, decisionOn, type Credit } from '../rules/credit.ts';
import { findCredit, listCredits } from './credit-table.ts';
import { startCredit } from './start-credit.ts';

const path = '/api/settlement/credits';

const creditRequest = z.object({
  storeId: id,
  consumerId: id,
  amount: amount.min(1),
  reason: z.string().trim().min(1).max(500).describe('The store reads it on its statement'),
});

const creditView = z.object({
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
    async handle({ db, body, transact }) {
      const freeId = newId();
      const creditId = await transact([storeKey(body.storeId), creditKey(freeId)], async (tx) => {
        await startCredit(tx, freeId, body);
        return freeId;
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
    async handle({ db, query: { cursor = LAST_ID, limit } }) {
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
