import { orderingRules, storedRules } from '@tiffin/contracts';
import { searchPattern, storedJson, type Queries, type Tx } from '@tiffin/kit';
import type { Standing, Store } from './store.ts';

const rulesColumn = storedJson('ordering rules', storedRules);

type Row = Omit<Store, keyof typeof orderingRules.shape> & { rules: unknown };

const storeOf = ({ rules, ...row }: Row): Store => Object.assign(row, rulesColumn.read(rules, row.id));

export async function findStore(db: Queries, id: string): Promise<Store | undefined> {
  const row = await db.first<Row>`select * from stores where id = ${id}`;
  return row && storeOf(row);
}

export async function storesById(db: Queries, ids: readonly string[]): Promise<Map<string, Store>> {
  const rows = await db.all<Row>`select * from stores where id = any(${ids})`;
  return new Map(rows.map((row) => [row.id, storeOf(row)]));
}

export async function storesAfter(
  db: Queries,
  id: string,
  limit: number,
  { standing, search = '' }: { standing?: Standing; search?: string } = {},
): Promise<Store[]> {
  const rows = await db.all<Row>`
    select * from stores
    where id > ${id} and standing = coalesce(${standing}, standing)
      and (name ~ ${searchPattern(search)} or id ~ ${searchPattern(search)})
    order by id limit ${limit}`;
  return rows.map(storeOf);
}

export const saveStore = async (tx: Tx, store: Omit<Store, 'version' | 'approved'>): Promise<Store> =>
  storeOf(
    await tx.one`
      insert into stores (id, name, address, phone, email, delivery_fee, open, standing, approved, rules, closed_reason)
      values (${store.id}, ${store.name}, ${store.address}, ${store.phone}, ${store.email}, ${store.deliveryFee},
              ${store.open}, ${store.standing}, ${store.standing === 'active'},
              ${rulesColumn.write(orderingRules.parse(store))}, ${store.open ? null : store.closedReason})
      on conflict (id) do update
      set version = stores.version + 1, name = excluded.name, address = excluded.address, phone = excluded.phone,
          email = excluded.email, standing = excluded.standing, approved = stores.approved or excluded.approved,
          delivery_fee = excluded.delivery_fee, open = excluded.open, rules = excluded.rules,
          closed_reason = excluded.closed_reason, missed_tickets = case when stores.open then stores.missed_tickets else 0 end
      returning *`,
  );

/** Gives the store with its new count, unless it is closed already. */
export async function countMissedTicket(tx: Tx, id: string): Promise<(Store & { missedTickets: number }) | undefined> {
  const row = await tx.first<Row & { missedTickets: number }>`
    update stores set missed_tickets = missed_tickets + 1 where id = ${id} and open returning *`;
  return row && { ...storeOf(row), missedTickets: row.missedTickets };
}

/** It reads nothing first and seldom changes a row, so a store's accepts need not take turns on its key. */
export const forgetMissedTickets = (tx: Tx, id: string): Promise<number> =>
  tx.run`update stores set missed_tickets = 0 where id = ${id} and missed_tickets > 0`;
