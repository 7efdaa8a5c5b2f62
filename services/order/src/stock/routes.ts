import { id } from '@tiffin/contracts';
import { namedObject, route } from '@tiffin/kit';
import { STAFF, requireStoreRole } from '@tiffin/store-access';
import { z } from 'zod';
import { readStock, setStock, stock, stockOfStore } from './stock-table.ts';

const stockPath = {
  path: '/api/stock/:storeId/:itemId',
  roles: STAFF,
  params: z.object({ storeId: id, itemId: id }),
  response: namedObject('Stock', {
    available: z.int().nullable().describe('What can still be ordered. Null means unlimited.'),
    reserved: z.int().describe('Held by orders that are not yet approved'),
  }),
};

export const stockRoutes = [
  route({
    method: 'GET',
    path: '/api/stock/:storeId',
    summary: "List what is left of those of a store's items that have a count, to show beside its menu",
    public: true,
    params: z.object({ storeId: id }),
    response: z.object({ items: z.array(z.object({ itemId: z.string(), available: z.int() })) }),
    handle: async ({ params, db }) => ({ items: await stockOfStore(db, params.storeId) }),
  }),
  route({
    ...stockPath,
    method: 'PUT',
    summary: 'Set how many of an item can still be ordered. What earlier orders give back is not added to it.',
    body: z.object({ available: z.int().min(0).max(1_000_000_000).nullable() }),
    async handle(request) {
      const {
        params: { storeId, itemId },
        body,
        transact,
      } = request;
      await requireStoreRole(request, storeId, 'staff');
      return transact(stock.key({ storeId, itemId }), async (tx) => {
        await setStock(tx, storeId, itemId, body.available);
        return readStock(tx, storeId, itemId);
      });
    },
  }),
  route({
    ...stockPath,
    method: 'GET',
    summary: "Read an item's stock",
    async handle(request) {
      const { storeId, itemId } = request.params;
      await requireStoreRole(request, storeId, 'staff');
      return readStock(request.db, storeId, itemId);
    },
  }),
];
