import { id, kitchenEvents, menuItem, price, storeKey, storeOffer } from '@tiffin/contracts';
import {
  answers,
  notFound,
  page,
  pageOf,
  pageQuery,
  requireOwner,
  route,
  type Caller,
  type Queries,
} from '@tiffin/kit';
import { z } from 'zod';
import { findOffer, findStore, readMenu, replaceMenu, saveStore, storesAfter } from './store-table.ts';
import { menuParts, type Store } from './store.ts';

const params = z.object({ id });
const name = z.string().trim().min(1).max(200);
const profile = z.object({ name, address: z.string().trim().min(1).max(500), deliveryFee: price, open: z.boolean() });
const storeView = profile.extend({ id: z.string() });

const menu = z.object({
  // More than fit in 2 MB. The bound lets a flood of empty items be refused without describing each one.
  items: z
    .array(menuItem.extend({ name }))
    .max(65_536)
    .superRefine((items, context) => {
      const seen = new Set<string>();
      items.forEach((item, index) => {
        if (seen.has(item.id))
          context.addIssue({ code: 'custom', path: [index, 'id'], message: 'is on the menu twice' });
        seen.add(item.id);
      });
    }),
});
const menuView = z.object({ items: z.array(menuItem) });

async function storeFor(db: Queries, caller: Caller, storeId: string): Promise<Store> {
  if (caller.role === 'store') requireOwner(caller, 'store', storeId);
  const store = await findStore(db, storeId);
  if (!store) throw notFound(`store ${storeId}`);
  return store;
}

export const storeRoutes = [
  route({
    method: 'PUT',
    path: '/api/stores/:id',
    summary: 'Create or change a store, and open or close it',
    roles: ['store'],
    params,
    body: profile,
    response: storeView,
    handle({ caller, params: { id: storeId }, body, transact }) {
      requireOwner(caller, 'store', storeId);
      return transact(storeKey(storeId), async (tx) => {
        const store = { id: storeId, ...body };
        const { version } = await saveStore(tx, store);
        tx.publish(kitchenEvents.StoreChanged, { ...store, storeId, version });
        return store;
      });
    },
  }),
  route({
    method: 'GET',
    path: '/api/stores',
    summary: 'List stores',
    roles: ['customer'],
    query: pageQuery(id),
    response: pageOf(storeView),
    handle: async ({ db, query: { cursor = '', limit } }) =>
      page(await storesAfter(db, cursor, limit + 1), limit, (store) => store.id),
  }),
  route({
    method: 'GET',
    path: '/api/stores/:id',
    summary: 'Read a store',
    roles: ['customer', 'store'],
    params,
    response: storeView,
    handle: ({ db, caller, params: { id: storeId } }) => storeFor(db, caller, storeId),
  }),
  route({
    method: 'PUT',
    path: '/api/stores/:id/menu',
    summary: "Replace a store's menu",
    roles: ['store'],
    params,
    body: menu,
    maxBodyBytes: 2 * 1024 * 1024,
    response: menuView,
    handle: ({ caller, params: { id: storeId }, body: { items }, transact }) =>
      transact(storeKey(storeId), async (tx) => {
        await storeFor(tx, caller, storeId);
        const { version } = await replaceMenu(tx, storeId, items);
        for (const part of menuParts(storeId, version, items)) tx.publish(kitchenEvents.MenuChanged, part);
        return { items };
      }),
  }),
  route({
    method: 'GET',
    path: '/api/stores/:id/menu',
    summary: "Read a store's menu",
    roles: ['customer', 'store'],
    params,
    response: menuView,
    async handle({ db, caller, params: { id: storeId } }) {
      await storeFor(db, caller, storeId);
      return { items: await readMenu(db, storeId) };
    },
  }),
  answers(storeOffer, ['order'], async (db, { storeId, itemIds }) => (await findOffer(db, storeId, itemIds)) ?? null),
];
