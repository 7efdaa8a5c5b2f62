import { currency } from '@tiffin/contracts';
import { defineService } from '@tiffin/kit';
import { couponRoutes } from './coupons/routes.ts';
import { erasureTimers, followErasure } from './erasure/erase-consumer.ts';
import { cancelRoute } from './orders/cancel-order.ts';
import { commands } from './orders/commands.ts';
import { placeOrder } from './orders/place-order.ts';
import { readOrders } from './orders/read-orders.ts';
import { reviseRoute } from './orders/revise-order.ts';
import { subscriptions } from './orders/subscriptions.ts';
import { refundRoutes } from './refunds/routes.ts';
import { cancelOrder } from './sagas/cancel-order.ts';
import { createOrder } from './sagas/create-order.ts';
import { reviseOrder } from './sagas/revise-order.ts';
import { stockRoutes } from './stock/routes.ts';

export default defineService({
  name: 'order',
  migrations: new URL('../migrations', import.meta.url),
  pinned: { TIFFIN_CURRENCY: currency },
  routes: [placeOrder, ...readOrders, cancelRoute, reviseRoute, ...refundRoutes, ...stockRoutes, ...couponRoutes],
  subscriptions: [...subscriptions, followErasure],
  commands,
  sagas: [createOrder, reviseOrder, cancelOrder],
  timers: erasureTimers,
});
