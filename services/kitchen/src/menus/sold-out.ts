import { id, storeKey } from '@tiffin/contracts';
import { notFound, route, type Route } from '@tiffin/kit';
import { STAFF } from '@tiffin/store-access';
import { z } from 'zod';
import { requireStoreRole } from '../access/access.ts';
import { foundAt } from '../stores/find-store.ts';
import { findMenu } from './menu-table.ts';
import type { FullMenu } from './menu.ts';
import { saveMenu } from './save-menu.ts';

const soldOutSwitch = z.object({ soldOut: z.boolean() });

/** A switch saves and announces the whole menu, so that the newest version of a copy is always complete. */
function switchRoute(
  what: 'item' | 'option',
  entriesOf: (menu: FullMenu) => { id: string; soldOut?: boolean }[],
): Route {
  const param = `${what}Id`;
  return route({
    method: 'PATCH',
    path: `/api/stores/:id/menu/${what}s/:${param}`,
    summary: `Mark an ${what} as sold out, or put it back on sale`,
    roles: STAFF,
    params: z.object({ id, [param]: id }),
    body: soldOutSwitch,
    response: soldOutSwitch.extend({ id: z.string() }),
    async handle(request) {
      const { id: storeId = '', [param]: wanted = '' } = request.params;
      const { soldOut } = request.body;
      await requireStoreRole(request, storeId, 'staff');
      await request.transact(storeKey(storeId), async (tx) => {
        const menu = foundAt(storeId, await findMenu(tx, storeId));
        const entry = entriesOf(menu).find((it) => it.id === wanted);
        if (!entry) throw notFound(`${what} ${wanted} on the menu of ${storeId}`);
        entry.soldOut = soldOut;
        await saveMenu(tx, storeId, menu);
      });
      return { id: wanted, soldOut };
    },
  });
}

export const soldOutRoutes = [
  switchRoute('item', ({ items }) => items),
  switchRoute('option', ({ optionGroups = [] }) => optionGroups.flatMap(({ options }) => options)),
];
