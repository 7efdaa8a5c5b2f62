import { hash, randomBytes } from 'node:crypto';
import { storeKey } from '@tiffin/contracts';
import { Problem, namedObject, newId, notFound, pageOf, route } from '@tiffin/kit';
import { KEY_PREFIX, OWNERS } from '@tiffin/store-access';
import { z } from 'zod';
import { requireStoreRole } from '../access/access.ts';
import { deleteKey, insertKey, keysOf } from '../access/key-table.ts';
import { foundAt, storeParams } from '../stores/find-store.ts';
import { findStore } from '../stores/store-table.ts';

const MAX_KEYS = 20;

const keyView = namedObject('ApiKey', {
  id: z.string(),
  name: z.string(),
  lastFour: z.string().describe("The secret's last characters"),
  createdBy: z.string(),
  createdAt: z.date(),
});

const keysPath = { path: '/api/stores/:id/keys', roles: OWNERS, params: storeParams };

export const keyRoutes = [
  route({
    ...keysPath,
    method: 'POST',
    summary: "Make an API key, which is a bearer token with staff's rights at this store",
    body: z.object({ name: z.string().trim().min(1).max(100).default('API key') }),
    status: 201,
    response: namedObject('NewApiKey', {
      ...keyView.shape,
      secret: z.string().nullable().describe('Only its digest is kept, so a repeat of the request gets null'),
    }),
    async handle(request) {
      const {
        caller,
        db,
        params: { id: storeId },
        body: { name },
        transact,
      } = request;
      await requireStoreRole(request, storeId, 'owner');
      const secret = KEY_PREFIX + randomBytes(32).toString('base64url');
      const made = {
        id: newId(),
        storeId,
        name,
        digest: hash('sha256', secret),
        lastFour: secret.slice(-4),
        createdBy: caller.id,
      };
      const keyId = await transact(storeKey(storeId), async (tx) => {
        foundAt(storeId, await findStore(tx, storeId));
        if ((await keysOf(tx, storeId)).length >= MAX_KEYS)
          throw new Problem(409, 'too_many_keys', `A store can have ${MAX_KEYS} API keys. Revoke one first.`);
        await insertKey(tx, made);
        return made.id;
      });
      const key = (await keysOf(db, storeId)).find((it) => it.id === keyId);
      if (!key) throw notFound(`API key ${keyId}`);
      return { ...key, secret: keyId === made.id ? secret : null };
    },
  }),
  route({
    ...keysPath,
    method: 'GET',
    summary: "List a store's API keys, without their secrets",
    response: pageOf(keyView),
    async handle(request) {
      await requireStoreRole(request, request.params.id, 'owner');
      return { items: await keysOf(request.db, request.params.id), next: null };
    },
  }),
  route({
    ...keysPath,
    method: 'DELETE',
    path: `${keysPath.path}/:keyId`,
    summary: 'Revoke an API key, which also ends its ticket streams',
    params: storeParams.extend({ keyId: z.guid() }),
    async handle(request) {
      const {
        params: { id: storeId, keyId },
        transact,
      } = request;
      await requireStoreRole(request, storeId, 'owner');
      await transact(storeKey(storeId), async (tx) => {
        if (!(await deleteKey(tx, storeId, keyId))) throw notFound(`API key ${keyId}`);
      });
    },
  }),
];
