import { consumerContact, consumerEvents, consumerKey, consumerName, email, id } from '@tiffin/contracts';
import {
  OPERATOR,
  Problem,
  answers,
  namedObject,
  notFound,
  page,
  pageOf,
  pageQuery,
  requireOwner,
  refuseIfOnlyCreating,
  route,
} from '@tiffin/kit';
import { z } from 'zod';
import { consumersAfter, eraseProfile, findConsumer, saveProfile } from './consumer-table.ts';

const consumerPath = { path: '/api/consumers/:id', roles: ['customer'], params: z.object({ id }) };
const consumerView = namedObject('Consumer', {
  id: z.string(),
  name: z.string(),
  email: z.string().nullable(),
  canOrder: z.boolean(),
  points: z.int(),
});

export const consumerRoutes = [
  route({
    method: 'GET',
    path: '/api/consumers',
    summary: 'List consumers by ID, without those who were erased',
    roles: [],
    query: pageQuery(id).extend({
      search: z.string().trim().max(200).optional().describe('A part of the name, the e-mail address or the ID'),
      canOrder: z
        .enum(['true', 'false'])
        .transform((text) => text === 'true')
        .optional(),
    }),
    response: pageOf(consumerView),
    handle: async ({ db, query: { cursor = '', limit, ...filter } }) =>
      page(await consumersAfter(db, cursor, limit + 1, filter), limit, (consumer) => consumer.id),
  }),
  route({
    ...consumerPath,
    method: 'PUT',
    summary: 'Create a consumer or change their name or e-mail address. With `If-None-Match: *`, only create.',
    body: z.object({
      name: z.string().trim().min(1).max(200),
      email: email.nullish().describe('Where news of their orders goes. Default: as before.'),
      canOrder: z.boolean().optional().describe('Only an operator may change it. True for a new consumer.'),
    }),
    response: consumerView,
    handle({ caller, params, body, transact, http }) {
      requireOwner(caller, 'customer', params.id);
      return transact(consumerKey(params.id), async (tx) => {
        const before = await findConsumer(tx, params.id);
        if (before?.name === null)
          throw new Problem(409, 'erased', 'This consumer was erased, and the ID cannot be used again.');
        if (before) refuseIfOnlyCreating({ http }, `a consumer ${params.id}`);
        const couldOrder = before?.canOrder ?? true;
        const { name, canOrder = couldOrder, email: address = before?.email ?? null } = body;
        if (canOrder !== couldOrder && caller.role !== OPERATOR) {
          throw new Problem(403, 'forbidden', 'Only an operator may change canOrder.');
        }
        return { ...(await saveProfile(tx, { id: params.id, name, email: address, canOrder })), name };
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
      if (!consumer?.name) throw notFound(`consumer ${params.id}`);
      return { ...consumer, name: consumer.name };
    },
  }),
  route({
    ...consumerPath,
    method: 'DELETE',
    summary: "Erase a consumer's name, e-mail address, addresses and notes from every service",
    handle({ caller, params, transact }) {
      requireOwner(caller, 'customer', params.id);
      return transact(consumerKey(params.id), async (tx) => {
        await eraseProfile(tx, params.id);
        tx.publish(consumerEvents.ConsumerErased, { consumerId: params.id });
      });
    },
  }),
  answers(consumerName, ['delivery'], async (db, { consumerId }) => (await findConsumer(db, consumerId))?.name ?? null),
  answers(consumerContact, ['notification'], async (db, { consumerId }) => {
    const consumer = await findConsumer(db, consumerId);
    return consumer?.name ? { name: consumer.name, email: consumer.email } : null;
  }),
];
