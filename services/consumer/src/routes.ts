import { consumerKey, id } from '@tiffin/contracts';
import { OPERATOR, Problem, notFound, requireOwner, route } from '@tiffin/kit';
import { z } from 'zod';
import { findConsumer, saveProfile } from './consumer-table.ts';

const consumerPath = { path: '/api/consumers/:id', roles: ['customer'], params: z.object({ id }) };
const consumerView = z.object({ id: z.string(), name: z.string(), canOrder: z.boolean(), points: z.int() });

export const routes = [
  route({
    ...consumerPath,
    method: 'PUT',
    summary: 'Create a consumer or change their name',
    body: z.object({
      name: z.string().trim().min(1).max(200),
      canOrder: z.boolean().optional().describe('Only an operator may change it. True for a new consumer.'),
    }),
    response: consumerView,
    handle({ caller, params, body, transact }) {
      requireOwner(caller, 'customer', params.id);
      return transact(consumerKey(params.id), async (tx) => {
        const before = (await findConsumer(tx, params.id))?.canOrder ?? true;
        const { name, canOrder = before } = body;
        if (canOrder !== before && caller.role !== OPERATOR) {
          throw new Problem(403, 'forbidden', 'Only an operator may change canOrder.');
        }
        return saveProfile(tx, { id: params.id, name, canOrder });
      });
    },
  }),
  route({
    ...consumerPath,
    method: 'GET',
    summary: 'Read a consumer and their points',
    response: consumerView,
    async handle({ caller, params, db }) {
      requireOwner(caller, 'customer', params.id);
      const consumer = await findConsumer(db, params.id);
      if (!consumer) throw notFound(`consumer ${params.id}`);
      return consumer;
    },
  }),
];
