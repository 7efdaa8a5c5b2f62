import { sharedTable, type Queries, type Tx } from '@tiffin/kit';
import { increases, type Available, type Quantity } from './demand.ts';

interface StockLevel {
  readonly available: number | null;
  readonly reserved: number;
}

interface StockId {
  readonly storeId: string;
  readonly itemId: string;
}

export const stock = sharedTable('stock', ({ storeId, itemId }: StockId) => `stock/${storeId}/${itemId}`);

export const readStock = (db: Queries, storeId: string, itemId: string): Promise<StockLevel> => db.one`
  select (select available from stock where store_id = ${storeId} and item_id = ${itemId}) as available,
         (select coalesce(sum(reserved), 0) from stock_claims
          where store_id = ${storeId} and item_id = ${itemId} and reserved > 0) as reserved`;

/** The store has counted what it has, so nothing that earlier orders give back is added to it. */
export async function setStock(tx: Tx, storeId: string, itemId: string, available: number | null): Promise<void> {
  const row = stock.locked(tx, { storeId, itemId });
  if (available === null) {
    await row.run`delete from stock where store_id = ${storeId} and item_id = ${itemId}`;
    await tx.run`delete from stock_claims where store_id = ${storeId} and item_id = ${itemId}`;
    return;
  }
  await row.one`
    insert into stock (store_id, item_id, available, supplied) values (${storeId}, ${itemId}, ${available}, ${available})
    on conflict (store_id, item_id) do update
    set available = excluded.available, supplied = stock.supplied + excluded.available - stock.available,
        count_number = stock.count_number + 1`;
}

/** Those of the items that have a limited stock. Lock their keys before checking or reserving them. */
export async function limitedItems(tx: Tx, storeId: string, wanted: readonly { itemId: string }[]): Promise<StockId[]> {
  return tx.all`
    select store_id, item_id from stock where store_id = ${storeId} and item_id = any(${wanted.map((it) => it.itemId)})`;
}

/** What is to be taken from one store's stock. */
interface Demand {
  readonly storeId: string;
  readonly items: readonly Quantity[];
}

export const demandOn = (limited: readonly StockId[], storeId: string, wanted: readonly Quantity[]): Demand => ({
  storeId,
  items: increases([], wanted).filter(({ itemId }) => limited.some((it) => it.itemId === itemId)),
});

export async function availableOf(
  db: Queries,
  storeId: string,
  items: readonly { itemId: string }[],
): Promise<Available> {
  if (items.length === 0) return new Map();
  const levels = await db.all<{ itemId: string; available: number }>`
    select item_id, available from stock where store_id = ${storeId} and item_id = any(${items.map((it) => it.itemId)})`;
  return new Map(levels.map(({ itemId, available }) => [itemId, available]));
}

export const stockOfStore = (db: Queries, storeId: string): Promise<{ itemId: string; available: number }[]> =>
  db.all`select item_id, available from stock where store_id = ${storeId} order by item_id`;

/** Takes what `availableOf` has found to be there. */
export async function reserveStock(tx: Tx, orderId: string, { storeId, items }: Demand): Promise<void> {
  if (items.length === 0) return;
  await stock.locked(tx, ...items.map(({ itemId }) => ({ storeId, itemId }))).run`
    with wanted as (
      select * from unnest(${items.map((it) => it.itemId)}::text[], ${items.map((it) => it.quantity)}::int[])
        as item (item_id, quantity)),
    taken as (
      update stock set available = available - quantity from wanted
      where store_id = ${storeId} and stock.item_id = wanted.item_id
      returning wanted.*, count_number)
    insert into stock_claims (order_id, store_id, item_id, quantity, reserved, count_number)
    select ${orderId}, ${storeId}, item_id, quantity, quantity, count_number from taken
    on conflict (order_id, item_id) do update
    set quantity = stock_claims.quantity + excluded.quantity, reserved = stock_claims.reserved + excluded.reserved,
        count_number = excluded.count_number,
        superseded = case when stock_claims.count_number = excluded.count_number
                          then stock_claims.superseded else stock_claims.quantity end`;
}

export async function consumeStock(tx: Tx, orderId: string): Promise<void> {
  await tx.run`update stock_claims set reserved = 0 where order_id = ${orderId} and reserved > 0`;
}

export const claimedItems = (tx: Tx, orderId: string): Promise<StockId[]> =>
  tx.all`select store_id, item_id from stock_claims where order_id = ${orderId}`;

/**
 * Gives up these quantities, as far as the order took them, latest first, and ends its reservations. Only those taken
 * since the store last set the count go back on sale. `claimed` is the order's `claimedItems`, locked.
 */
export async function returnStock(
  tx: Tx,
  orderId: string,
  claimed: readonly StockId[],
  what: readonly Quantity[] | 'reserved',
): Promise<void> {
  const named = what === 'reserved' ? [] : what;
  await stock.locked(tx, ...claimed).run`
    with named as (
      select * from unnest(${named.map((it) => it.itemId)}::text[], ${named.map((it) => it.quantity)}::int[])
        as item (item_id, quantity)),
    back as (
      select store_id, item_id,
             case when ${what === 'reserved'} then reserved else least(claim.quantity, coalesce(named.quantity, 0)) end
               as quantity,
             case when claim.count_number = stock.count_number then greatest(claim.quantity - superseded, 0) else 0 end
               as since_count
      from stock_claims as claim left join stock using (store_id, item_id) left join named using (item_id)
      where order_id = ${orderId}),
    returned as (
      update stock set available = available + least(quantity, since_count),
                       supplied = supplied - greatest(quantity - since_count, 0)
      from back
      where stock.store_id = back.store_id and stock.item_id = back.item_id and quantity > 0)
    update stock_claims as claim
    set quantity = claim.quantity - back.quantity, reserved = 0,
        superseded = least(superseded, claim.quantity - back.quantity)
    from back where order_id = ${orderId} and claim.item_id = back.item_id`;
}
