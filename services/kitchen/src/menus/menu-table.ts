import { menuItem, optionGroup, type Menu } from '@tiffin/contracts';
import { json, storedJson, type Queries, type Tx } from '@tiffin/kit';
import { z } from 'zod';
import { dish, group, type FullMenu } from './menu.ts';

export type StoredMenu = FullMenu & { readonly version: number };

const storedMenu = storedJson(
  'menu',
  z.object({ version: z.int(), items: z.array(dish), optionGroups: z.array(group) }),
);
const storedPrices = storedJson('menu', z.object({ items: z.array(menuItem), optionGroups: z.array(optionGroup) }));

/** Reads in one statement, so that the version is that of the items. */
export async function findMenu(db: Queries, storeId: string): Promise<StoredMenu | undefined> {
  const row = await db.first<object>`
    select menu_version as version,
           (select coalesce(jsonb_agg(details || jsonb_build_object('id', id, 'name', name, 'price', price)
                                      order by position), '[]')
            from menu_items where store_id = stores.id) as items,
           (select coalesce(jsonb_agg(definition order by position), '[]')
            from option_groups where store_id = stores.id) as option_groups
    from stores where id = ${storeId}`;
  return row && storedMenu.read(row, storeId);
}

/** Those of the items that are on the menu, with their groups. */
export async function findItems(db: Queries, storeId: string, itemIds: readonly string[]): Promise<Menu> {
  const row = await db.one`
    with items as (select * from menu_items where store_id = ${storeId} and id = any(${itemIds}))
    select (select coalesce(jsonb_agg(details || jsonb_build_object('id', id, 'name', name, 'price', price)), '[]')
            from items) as items,
           (select coalesce(jsonb_agg(definition), '[]') from option_groups
            where store_id = ${storeId}
              and id = any(array(select jsonb_array_elements_text(details -> 'optionGroups') from items)))
             as option_groups`;
  return storedPrices.read(row, storeId);
}

/** One statement, so that a ticket made in the same batch never sees half a menu. */
export const replaceMenu = (tx: Tx, storeId: string, menu: FullMenu): Promise<{ version: number }> => tx.one`
  with items as (
    select item ->> 'id' as id, * from jsonb_array_elements(${json(menu.items)}) with ordinality as sent (item, position)),
  groups as (
    select definition ->> 'id' as id, *
    from jsonb_array_elements(${json(menu.optionGroups ?? [])}) with ordinality as sent (definition, position)),
  removed_items as (
    delete from menu_items where store_id = ${storeId} and id = any(array(
      select id from menu_items where store_id = ${storeId} except select id from items))),
  removed_groups as (
    delete from option_groups where store_id = ${storeId} and id = any(array(
      select id from option_groups where store_id = ${storeId} except select id from groups))),
  saved_items as (
    insert into menu_items (store_id, id, position, name, price, details)
    select ${storeId}, id, position, item ->> 'name', (item ->> 'price')::bigint, item - '{id,name,price}'::text[]
    from items
    on conflict (store_id, id) do update
    set name = excluded.name, price = excluded.price, position = excluded.position, details = excluded.details
    where menu_items is distinct from excluded),
  saved_groups as (
    insert into option_groups (store_id, id, position, definition) select ${storeId}, id, position, definition from groups
    on conflict (store_id, id) do update set position = excluded.position, definition = excluded.definition
    where option_groups is distinct from excluded)
  update stores set menu_version = menu_version + 1 where id = ${storeId} returning menu_version as version`;
