import { randomBytes } from 'node:crypto';
import { id, storeContact, storeKey } from '@tiffin/contracts';
import { Problem, invalidField, namedObject, newId, notFound, page, pageOf, pageQuery, route } from '@tiffin/kit';
import type { RouteRequest } from '@tiffin/kit';
import { OWNERS, requireStoreRole } from '@tiffin/store-access';
import { z } from 'zod';
import { isAllowedHost, isPlainlyPrivate, webhookUrl } from './address.ts';
import { deliverWebhook } from './deliver.ts';
import { DELIVERY_STATES, deliveriesBefore, findDelivery, markPending } from './delivery-table.ts';
import { deleteWebhook, findWebhook, insertWebhook, webhooksOf } from './webhook-table.ts';

const MAX_WEBHOOKS = 5;

const webhookView = namedObject('Webhook', {
  id: z.string(),
  url: z.string(),
  createdBy: z.string(),
  createdAt: z.date(),
});

const deliveryView = namedObject('WebhookDelivery', {
  id: z.string().describe('The `webhook-id` of each attempt'),
  type: z.string().describe('Such as `ticket.offered`'),
  orderId: z.string(),
  state: z.enum(DELIVERY_STATES).describe('It is pending for as long as it is retried'),
  attempts: z.int(),
  responseStatus: z.int().nullable().describe('Of the latest attempt, if the receiver answered'),
  error: z.string().nullable().describe('Why the latest attempt failed'),
  createdAt: z.date(),
  lastAttemptAt: z.date().nullable(),
  nextAttemptAt: z.date().nullable(),
});

const PATH = '/api/stores/:id/webhooks';
const shared = { roles: OWNERS, tag: 'Webhooks' };
const storeParams = z.object({ id });
const webhookParams = storeParams.extend({ webhookId: z.guid().toLowerCase() });

async function requireOwnWebhook(request: RouteRequest<z.infer<typeof webhookParams>>): Promise<void> {
  const { id: storeId, webhookId } = request.params;
  await requireStoreRole(request, storeId, 'owner');
  if (!(await findWebhook(request.db, storeId, webhookId))) throw notFound(`webhook ${webhookId}`);
}

export const webhookRoutes = [
  route({
    ...shared,
    method: 'POST',
    path: PATH,
    summary: "Have the events of a store's tickets sent to a URL",
    params: storeParams,
    body: z.object({ url: webhookUrl }),
    status: 201,
    response: namedObject('NewWebhook', {
      ...webhookView.shape,
      secret: z.string().describe('Verifies the signatures. It is not shown again.'),
    }),
    async handle(request) {
      const { body, caller, db, params, service, trace, transact } = request;
      const storeId = params.id;
      await requireStoreRole(request, storeId, 'owner');
      const url = new URL(body.url);
      if (isPlainlyPrivate(url) && !isAllowedHost(request)(url))
        throw invalidField('url', 'is a private address, and webhooks go only to public ones');
      if (!(await service.peers.ask(storeContact, { storeId }, trace))) throw notFound(`store ${storeId}`);

      const made = { id: newId(), storeId, url: url.href, secret: `whsec_${randomBytes(32).toString('base64')}` };
      const webhookId = await transact(storeKey(storeId), async (tx) => {
        if ((await webhooksOf(tx, storeId)).length >= MAX_WEBHOOKS)
          throw new Problem(409, 'too_many_webhooks', `A store can have ${MAX_WEBHOOKS} webhooks. Delete one first.`);
        await insertWebhook(tx, { ...made, createdBy: caller.id, createdAt: tx.now });
        return made.id;
      });
      const webhook = await findWebhook(db, storeId, webhookId);
      if (!webhook) throw notFound(`webhook ${webhookId}`);
      return webhook;
    },
  }),
  route({
    ...shared,
    method: 'GET',
    path: PATH,
    summary: "List a store's webhooks, without their secrets",
    params: storeParams,
    response: pageOf(webhookView),
    async handle(request) {
      await requireStoreRole(request, request.params.id, 'owner');
      return { items: await webhooksOf(request.db, request.params.id), next: null };
    },
  }),
  route({
    ...shared,
    method: 'DELETE',
    path: `${PATH}/:webhookId`,
    summary: 'Delete a webhook, with its log and what it has yet to be sent',
    params: webhookParams,
    async handle(request) {
      const { id: storeId, webhookId } = request.params;
      await requireStoreRole(request, storeId, 'owner');
      await request.transact(storeKey(storeId), async (tx) => {
        if (!(await deleteWebhook(tx, storeId, webhookId))) throw notFound(`webhook ${webhookId}`);
      });
    },
  }),
  route({
    ...shared,
    method: 'GET',
    path: `${PATH}/:webhookId/deliveries`,
    summary: "List a webhook's deliveries, newest first",
    params: webhookParams,
    query: pageQuery(z.int()),
    response: pageOf(deliveryView),
    async handle(request) {
      await requireOwnWebhook(request);
      const { cursor = Number.MAX_SAFE_INTEGER, limit } = request.query;
      const deliveries = await deliveriesBefore(request.db, request.params.webhookId, cursor, limit + 1);
      return page(deliveries, limit, ({ position }) => position);
    },
  }),
  route({
    ...shared,
    method: 'POST',
    path: `${PATH}/:webhookId/deliveries/:deliveryId/replay`,
    summary: 'Send a delivery again now, with the same `webhook-id`, and start its retries afresh',
    params: webhookParams.extend({ deliveryId: z.guid().toLowerCase() }),
    status: 202,
    response: deliveryView,
    async handle(request) {
      await requireOwnWebhook(request);
      const { webhookId, deliveryId } = request.params;
      await request.transact(deliveryId, async (tx) => {
        if (!(await findDelivery(tx, webhookId, deliveryId))) throw notFound(`delivery ${deliveryId}`);
        await markPending(tx, deliveryId);
        await deliverWebhook.cancel(tx, deliveryId);
        deliverWebhook.request(tx, deliveryId, { id: deliveryId, webhookId });
      });
      const delivery = await findDelivery(request.db, webhookId, deliveryId);
      if (!delivery) throw notFound(`delivery ${deliveryId}`);
      return delivery;
    },
  }),
];
