import { currency, timeZone } from '@tiffin/contracts';
import { defineService } from '@tiffin/kit';
import { storeKeys } from '@tiffin/store-access';
import { auditRoutes } from './audit.ts';
import { shedCheckouts, watchBacklog } from './admission/admit-checkout.ts';
import { endChallengeTimer } from './challenges/note-challenge.ts';
import { placeOrder } from './checkout/place-order.ts';
import { quoteRoute } from './checkout/quote-route.ts';
import { coupons, foldStoredCodes } from './coupons/coupon-table.ts';
import { couponRoutes } from './coupons/routes.ts';
import { eraseTimer } from './erasure/erase-consumer.ts';
import { copies } from './menus/menu-copy.ts';
import { orderStream, pushOrders, streamLimits } from './order-stream/order-stream.ts';
import { cancelRoute } from './orders/cancel-order.ts';
import { commands } from './orders/commands.ts';
import { lateAfter } from './orders/lateness.ts';
import { readOrders } from './orders/read-orders.ts';
import { repairRoutes } from './orders/repairs.ts';
import { minimumCharge } from './pricing/minimums.ts';
import { queueGauge, queueProblem, queueRoute } from './queue/queue.ts';
import { reviseRoute } from './revisions/revise-order.ts';
import { orderSnapshot } from './snapshots.ts';
import { stock } from './stock/stock-table.ts';
import { subscriptions } from './subscriptions.ts';
import { refundRoutes } from './refunds/routes.ts';
import { cancelLateOrder, cancelOrder } from './sagas/cancel-order.ts';
import { createOrderByEvents } from './choreography/create-order-by-events.ts';
import { createOrder } from './sagas/create-order.ts';
import { reviseOrder } from './sagas/revise-order.ts';
import { styleOfNewOrders } from './sagas/saga-style.ts';
import { stockRoutes } from './stock/routes.ts';
import { resolveRoute } from './undelivered/resolve-route.ts';

export default defineService({
  name: 'order',
  migrations: new URL('../migrations', import.meta.url),
  settings: [styleOfNewOrders, minimumCharge, lateAfter, streamLimits, timeZone],
  pinned: { TIFFIN_CURRENCY: currency },
  sharedTables: [stock, coupons],
  apiKeys: storeKeys,
  routes: [
    quoteRoute,
    placeOrder,
    orderStream,
    ...readOrders,
    cancelRoute,
    reviseRoute,
    resolveRoute,
    queueRoute,
    ...refundRoutes,
    ...repairRoutes,
    ...stockRoutes,
    ...couponRoutes,
    orderSnapshot,
    ...auditRoutes,
  ],
  subscriptions,
  copies,
  commands,
  sagas: [createOrder, createOrderByEvents, reviseOrder, cancelOrder, cancelLateOrder],
  timers: [eraseTimer, endChallengeTimer],
  jobs: [watchBacklog, foldStoredCodes, pushOrders],
  metrics: [shedCheckouts, queueGauge],
  problems: [queueProblem],
});
