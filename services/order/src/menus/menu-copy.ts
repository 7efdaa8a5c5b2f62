import { allMenus, allStores, type MenuItem } from '@tiffin/contracts';
import { copy, copyTable, json, type FactsOf, type Queries, type Tx } from '@tiffin/kit';

export interface Offer {
  readonly deliveryFee: number;
  readonly items: readonly MenuItem[];
}

export const copyStore = copyTable<FactsOf<typeof allStores>>({
  table: 'store_copies',
  id: 'id',
  version: 'version',
  rowOf: ({ storeId, version, deliveryFee }) => ({ id: storeId, version, delivery_fee: deliveryFee }),
});

export async function copyMenu(tx: Tx, part: FactsOf<typeof allMenus>, readAt?: Date): Promise<void> {
  const { storeId, version } = part;
  const isNewest = await tx.run`
    insert into menu_versions as old values (${storeId}, ${version}, clock_timestamp())
    on conflict (store_id) do update set version = excluded.version, version_at = excluded.version_at
    where old.version <= excluded.version or old.version_at < ${readAt}
       or (${readAt}::timestamptz is not null and old.version_at > clock_timestamp())`;
  if (!isNewest) return;
  await tx.run`
    insert into menu_copies (store_id, version, id, name, price)
    select ${storeId}, ${version}, * from jsonb_to_recordset(${json(part.items)}) as (id text, name text, price bigint)
    on conflict (store_id, id) do update set version = excluded.version, name = excluded.name, price = excluded.price`;
  if (part.last) await tx.run`delete from menu_copies where store_id = ${storeId} and version <> ${version}`;
}

export const copies = [copy(allStores, copyStore), copy(allMenus, copyMenu)];

export const copiedOffer = (
  db: Queries,
  storeId: string,
  itemIds: readonly string[],
): Promise<Offer | undefined> => db.first`
  select delivery_fee,
         (select coalesce(json_agg(json_build_object('id', id, 'name', name, 'price', price)), '[]')
          from menu_copies where store_id = store.id and id = any(${itemIds})) as items
  from store_copies as store where id = ${storeId}`;
