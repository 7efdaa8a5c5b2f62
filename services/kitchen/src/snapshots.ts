import { FIRST_ID, allMenus, allStores, allTickets, type MenuItem } from '@tiffin/contracts';
import { provides } from '@tiffin/kit';
import { menuParts, type Store } from './stores/store.ts';
import type { Ticket } from './tickets/ticket.ts';

export const snapshots = [
  provides(allStores, {
    table: 'stores',
    rowsAfter: (db, id) =>
      db.all<Store & { version: number }>`select * from stores where id > ${id ?? ''} order by id limit 500`,
    idOf: (store) => store.id,
    factsOf: (store) => [{ ...store, storeId: store.id }],
  }),
  provides(allMenus, {
    table: 'stores',
    // A menu can be 2 MB.
    rowsAfter: (db, id) => db.all<{ id: string; version: number; items: MenuItem[] }>`
      select id, menu_version as version,
             (select coalesce(json_agg(menu_items order by position), '[]') from menu_items where store_id = stores.id) as items
      from stores where id > ${id ?? ''} order by id limit 10`,
    idOf: (store) => store.id,
    factsOf: ({ id, version, items }) => menuParts(id, version, items),
  }),
  provides(allTickets, {
    table: 'tickets',
    rowsAfter: (db, id) => db.all<Pick<Ticket, 'orderId' | 'storeId' | 'version' | 'state'>>`
      select order_id, store_id, version, state from tickets where order_id > ${id ?? FIRST_ID} order by order_id limit 500`,
    idOf: (ticket) => ticket.orderId,
    // A revision's lock has no event. A ticket that was never offered has had none, and is at version 0.
    factsOf: ({ state, ...ticket }) => [
      { ...ticket, state: state === 'REVISION_PENDING' ? 'AWAITING_ACCEPTANCE' : state },
    ],
  }),
];
