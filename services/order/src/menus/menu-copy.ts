import type { MenuItem, kitchenEvents } from '@tiffin/contracts';
import { json, type DataOf, type Queries, type Tx } from '@tiffin/kit';

export interface Offer {
  readonly deliveryFee: number;
  readonly items: readonly MenuItem[];
}

export async function copyStore(tx: Tx, store: DataOf<typeof kitchenEvents.StoreChanged>): Promise<void> {
  await tx.run`
    insert into store_copies (id, version, delivery_fee) values (${store.storeId}, ${store.version}, ${store.deliveryFee})
    on conflict (id) do update set version = excluded.version, delivery_fee = excluded.delivery_fee
    where store_copies.version <= excluded.version`;
}

export async function copyMenu(tx: Tx, part: DataOf<typeof kitchenEvents.MenuChanged>): Promise<void> {
  const { storeId, version } = part;
  await tx.run`
    insert into menu_copies (store_id, version, id, name, price)
    select ${storeId}, ${version}, * from jsonb_to_recordset(${json(part.items)}) as (id text, name text, price bigint)
    on conflict (store_id, id) do update set version = excluded.version, name = excluded.name, price = excluded.price
    where menu_copies.version <= excluded.version`;
  if (part.last) await tx.run`delete from menu_copies where store_id = ${storeId} and version < ${version}`;
}

export const copiedOffer = (
  db: Queries,
  storeId: string,
  itemIds: readonly string[],
): Promise<Offer | undefined> => db.first`
  select delivery_fee,
         (select coalesce(json_agg(json_build_object('id', id, 'name', name, 'price', price)), '[]')
          from menu_copies where store_id = store.id and id = any(${itemIds})) as items
  from store_copies as store where id = ${storeId}`;
