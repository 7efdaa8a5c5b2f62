import { currency, storeKey } from '@tiffin/contracts';
import { route, type Queries } from '@tiffin/kit';
import { OWNERS } from '@tiffin/store-access';
import { z } from 'zod';
import { requireStoreRole } from '../access/access.ts';
import { findMenu, type StoredMenu } from '../menus/menu-table.ts';
import { MAX_MENU_BYTES, menuView, viewOfMenu } from '../menus/menu.ts';
import { visibleMenu } from '../menus/routes.ts';
import { saveMenu } from '../menus/save-menu.ts';
import { requireMatch, withETag } from '../stores/etag.ts';
import { foundAt, storeParams } from '../stores/find-store.ts';
import { currencyOf } from './prices.ts';
import { readMenu } from './read-menu.ts';
import { readRows } from './read-rows.ts';
import { writeMenu } from './write-menu.ts';

/** The ETag is that of the menu as JSON. */
const csvPath = { path: '/api/stores/:id/menu.csv', params: storeParams, hasETag: true };

export const menuCsvRoutes = [
  route({
    ...csvPath,
    method: 'GET',
    summary: "Export a store's menu for a spreadsheet",
    public: true,
    produces: 'text/csv',
    async handle(request) {
      const file = writeMenu(await visibleMenu(request), currencyOf(currency(request)));
      request.http.response
        .setHeader('content-type', 'text/csv; charset=utf-8')
        .setHeader('content-disposition', 'attachment; filename="menu.csv"')
        .end(file);
    },
  }),
  route({
    ...csvPath,
    method: 'PUT',
    summary: "Replace a store's menu from a spreadsheet. A 422 lists what is wrong, by row.",
    roles: OWNERS,
    query: z.object({
      dryRun: z.enum(['true', 'false']).optional().describe('Answer as the import would, and save nothing'),
    }),
    consumes: 'text/csv',
    maxBodyBytes: MAX_MENU_BYTES,
    response: menuView,
    async handle(request) {
      const { params, query, body, db, transact, http } = request;
      await requireStoreRole(request, params.id, 'owner');
      const money = currencyOf(currency(request));
      const sheet = readRows(body as Buffer, money);
      async function currentMenu(queries: Queries): Promise<StoredMenu> {
        const menu = foundAt(params.id, await findMenu(queries, params.id));
        await requireMatch(http.request, menuView, async () => menu);
        return menu;
      }
      if (query.dryRun === 'true') {
        // With this tag, the import itself is refused if the menu changes after the preview.
        return viewOfMenu(readMenu(sheet, withETag(http.response, menuView, await currentMenu(db)), money));
      }
      const saved = await transact(storeKey(params.id), async (tx) =>
        saveMenu(tx, params.id, readMenu(sheet, await currentMenu(tx), money)),
      );
      return viewOfMenu(withETag(http.response, menuView, saved));
    },
  }),
];
