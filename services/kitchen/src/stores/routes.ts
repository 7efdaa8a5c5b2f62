import { NO_RULES, id, isOpenAt, storeContact, storeKey, timeZone } from '@tiffin/contracts';
import {
  OPERATOR,
  Problem,
  answers,
  page,
  pageOf,
  pageQuery,
  refuseIfOnlyCreating,
  route,
  type RouteRequest,
} from '@tiffin/kit';
import { OWNERS, STAFF } from '@tiffin/store-access';
import { z } from 'zod';
import { hasStoreRole, requireStoreRole } from '../access/access.ts';
import { changeStore } from './change-store.ts';
import { requireMatch, withETag } from './etag.ts';
import { foundAt, storeParams, visibleStore } from './find-store.ts';
import { profile, savedProfile, storeView } from './profile.ts';
import { findStore, storesAfter } from './store-table.ts';
import { asOffered, standing, type Store } from './store.ts';

type View = z.input<typeof storeView>;

const viewOf = (request: RouteRequest, store: Store, isForOwner = false): View => ({
  ...store,
  email: isForOwner ? store.email : undefined,
  openNow: isOpenAt(asOffered(store), new Date(), timeZone(request)),
});

async function setField(request: RouteRequest<{ id: string }, unknown, Partial<Store>>): Promise<View> {
  const { params, body, transact } = request;
  const saved = await transact(storeKey(params.id), async (tx) =>
    changeStore(tx, { ...foundAt(params.id, await findStore(tx, params.id)), ...body }),
  );
  return viewOf(request, saved);
}

const storePath = { path: '/api/stores/:id', params: storeParams, response: storeView };

export const storeRoutes = [
  route({
    ...storePath,
    method: 'PUT',
    summary:
      'Register or change a store. An optional field that is left out stays as it is. With `If-None-Match: *`, only register.',
    roles: OWNERS,
    body: profile,
    hasETag: true,
    async handle(request) {
      const { caller, params, body, transact, http } = request;
      await requireStoreRole(request, params.id, 'owner');
      const first = caller.role === OPERATOR ? 'active' : 'pending';
      const defaults = { ...NO_RULES, phone: null, email: null, closedReason: null, standing: first } as const;
      const saved = await transact(storeKey(params.id), async (tx) => {
        const before = await findStore(tx, params.id);
        if (before) refuseIfOnlyCreating(request, `a store ${params.id}`);
        await requireMatch(http.request, savedProfile, async () => before);
        return changeStore(tx, { ...defaults, ...before, ...body, id: params.id });
      });
      return viewOf(request, withETag(http.response, savedProfile, saved), true);
    },
  }),
  route({
    ...storePath,
    method: 'PUT',
    path: '/api/stores/:id/open',
    summary: "Turn a store's own switch on or off. One that is not active stays closed all the same.",
    roles: STAFF,
    body: profile.pick({ open: true }),
    async handle(request) {
      await requireStoreRole(request, request.params.id, 'staff');
      return setField(request);
    },
  }),
  route({
    ...storePath,
    method: 'PUT',
    path: '/api/stores/:id/standing',
    summary: 'Approve, suspend or reinstate a store. A suspended one takes no new orders, and finishes those it has.',
    roles: [],
    body: z.object({ standing: standing.exclude(['pending']) }),
    handle: setField,
  }),
  route({
    method: 'GET',
    path: '/api/stores',
    summary: 'List the active stores or, for an operator, all',
    public: true,
    query: pageQuery(id).extend({
      standing: standing.optional(),
      search: z.string().trim().max(200).optional().describe('A part of the name or the ID'),
    }),
    response: pageOf(storeView),
    async handle(request) {
      const {
        caller,
        db,
        query: { cursor = '', limit, ...filter },
      } = request;
      if (caller.role !== OPERATOR && (filter.standing ??= 'active') !== 'active')
        throw new Problem(403, 'forbidden', 'Only an operator may list stores that are not active.');
      const stores = await storesAfter(db, cursor, limit + 1, filter);
      return page(
        stores.map((store) => viewOf(request, store)),
        limit,
        (store) => store.id,
      );
    },
  }),
  route({
    ...storePath,
    method: 'GET',
    summary: 'Read a store',
    public: true,
    hasETag: true,
    async handle(request) {
      const store = withETag(request.http.response, savedProfile, await visibleStore(request));
      return viewOf(request, store, await hasStoreRole(request, store.id, 'owner'));
    },
  }),
  answers(storeContact, ['notification'], async (db, { storeId }) => (await findStore(db, storeId)) ?? null),
];
