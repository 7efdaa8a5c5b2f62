import { currency, kitchenEvents } from '@tiffin/contracts';
import { defineService, ignore, subscribe } from '@tiffin/kit';
import { couponRoutes } from './coupons/routes.ts';
import { copyMenu, copyStore } from './menus/menu-copy.ts';
import { commands } from './orders/commands.ts';
import { placeOrder } from './orders/place-order.ts';
import { readOrders } from './orders/read-orders.ts';
import { createOrder } from './sagas/create-order.ts';
import { stockRoutes } from './stock/routes.ts';

export default defineService({
  name: 'order',
  migrations: new URL('../migrations', import.meta.url),
  pinned: { TIFFIN_CURRENCY: currency },
  routes: [placeOrder, ...readOrders, ...stockRoutes, ...couponRoutes],
  subscriptions: [
    subscribe(kitchenEvents, {
      StoreChanged: copyStore,
      MenuChanged: copyMenu,
      ...ignore('Placing an order ends before the store sees it', 'TicketAccepted'),
    }),
  ],
  commands,
  sagas: [createOrder],
});
