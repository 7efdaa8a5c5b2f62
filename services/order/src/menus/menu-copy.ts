import { NO_RULES, allMenus, allStores, menuItem, optionGroup, storedRules } from '@tiffin/contracts';
import type { Menu, StoreOffer } from '@tiffin/contracts';
import { copy, copyTable, json, storedJson, type FactsOf, type Queries, type Tx } from '@tiffin/kit';
import { z } from 'zod';

/** A store's rules, and some of its items. */
export type Offer = StoreOffer & Menu;

export const copyStore = copyTable<FactsOf<typeof allStores>>({
  table: 'store_copies',
  id: 'id',
  version: 'version',
  rowOf: ({ storeId, version, deliveryFee, open, rules = NO_RULES }) => ({
    id: storeId,
    version,
    delivery_fee: deliveryFee,
    open,
    rules,
  }),
});

export async function copyMenu(tx: Tx, part: FactsOf<typeof allMenus>, readAt?: Date): Promise<void> {
  const { storeId, version, items, optionGroups = [], last } = part;
  const isNewest = await tx.run`
    insert into menu_versions as old values (${storeId}, ${version}, clock_timestamp())
    on conflict (store_id) do update set version = excluded.version, version_at = excluded.version_at
    where old.version <= excluded.version or old.version_at < ${readAt}
       or (${readAt}::timestamptz is not null and old.version_at > clock_timestamp())`;
  if (!isNewest) return;
  await tx.run`
    with groups as (
      insert into option_group_copies (store_id, version, id, definition)
      select ${storeId}, ${version}, value ->> 'id', value from jsonb_array_elements(${json(optionGroups)})
      on conflict (store_id, id) do update set version = excluded.version, definition = excluded.definition)
    insert into menu_copies (store_id, version, id, name, price, details)
    select ${storeId}, ${version}, value ->> 'id', value ->> 'name', (value ->> 'price')::bigint,
           value - '{id,name,price}'::text[]
    from jsonb_array_elements(${json(items)})
    on conflict (store_id, id) do update
    set version = excluded.version, name = excluded.name, price = excluded.price, details = excluded.details`;
  if (!last) return;
  await tx.run`
    with groups as (delete from option_group_copies where store_id = ${storeId} and version <> ${version})
    delete from menu_copies where store_id = ${storeId} and version <> ${version}`;
}

export const copies = [copy(allStores, copyStore), copy(allMenus, copyMenu)];

const storedOffer = storedJson(
  'copy of the menu',
  z
    .object({
      open: z.boolean(),
      deliveryFee: z.int(),
      rules: storedRules,
      items: z.array(menuItem),
      optionGroups: z.array(optionGroup),
    })
    .transform(({ rules, ...rest }): Offer => Object.assign({}, rules, rest)),
);

/** It reads only these items and their groups, so its cost does not grow with the menu. */
export async function copiedOffer(
  db: Queries,
  storeId: string,
  itemIds: readonly string[],
): Promise<Offer | undefined> {
  const row = await db.first<object>`
    with items as (select * from menu_copies where store_id = ${storeId} and id = any(${itemIds}))
    select open, delivery_fee, rules,
           (select coalesce(jsonb_agg(details || jsonb_build_object('id', id, 'name', name, 'price', price)), '[]')
            from items) as items,
           (select coalesce(jsonb_agg(definition), '[]') from option_group_copies
            where store_id = ${storeId}
              and id = any(array(select jsonb_array_elements_text(details -> 'optionGroups') from items)))
             as option_groups
    from store_copies where id = ${storeId}`;
  return row && storedOffer.read(row, storeId);
}
