import { storeKey } from '@tiffin/contracts';
import { route, type RouteRequest } from '@tiffin/kit';
import { OWNERS } from '@tiffin/store-access';
import { requireStoreRole } from '../access/access.ts';
import { requireMatch, withETag } from '../stores/etag.ts';
import { foundAt, storeParams, visibleStore } from '../stores/find-store.ts';
import { findStore } from '../stores/store-table.ts';
import { findMenu, type StoredMenu } from './menu-table.ts';
import { MAX_MENU_BYTES, fullMenu, menuView, viewOfMenu } from './menu.ts';
import { saveMenu } from './save-menu.ts';

const menuPath = { path: '/api/stores/:id/menu', params: storeParams, response: menuView, hasETag: true };

/** Reads the menu for anyone who may see its store, and sets its ETag. */
export async function visibleMenu(request: RouteRequest<{ id: string }>): Promise<StoredMenu> {
  const { id } = await visibleStore(request);
  return withETag(request.http.response, menuView, foundAt(id, await findMenu(request.db, id)));
}

export const menuRoutes = [
  route({
    ...menuPath,
    method: 'PUT',
    summary: "Replace a store's menu",
    roles: OWNERS,
    body: fullMenu,
    maxBodyBytes: MAX_MENU_BYTES,
    async handle(request) {
      const {
        params: { id: storeId },
        body,
        transact,
        http,
      } = request;
      await requireStoreRole(request, storeId, 'owner');
      const saved = await transact(storeKey(storeId), async (tx) => {
        foundAt(storeId, await findStore(tx, storeId));
        await requireMatch(http.request, menuView, () => findMenu(tx, storeId));
        return saveMenu(tx, storeId, body);
      });
      return viewOfMenu(withETag(http.response, menuView, saved));
    },
  }),
  route({
    ...menuPath,
    method: 'GET',
    summary: "Read a store's menu",
    public: true,
    handle: async (request) => viewOfMenu(await visibleMenu(request)),
  }),
];
