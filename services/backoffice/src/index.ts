import { currency, timeZone } from '@tiffin/contracts';
import { defineService } from '@tiffin/kit';
import { storeKeys } from '@tiffin/store-access';
import { auditRoutes } from './audit/routes.ts';
import { auditGauges, recordAudit } from './audit/last-audit.ts';
import { filterChoices } from './orders/filter-choices.ts';
import { listOrders } from './orders/list-orders.ts';
import { orderDetail } from './orders/order-detail.ts';
import { fillConsumers } from './read-model/fill-consumers.ts';
import { copies } from './read-model/projections.ts';
import { topStores } from './stores/top-stores.ts';
import { subscriptions } from './subscriptions.ts';

export default defineService({
  name: 'backoffice',
  migrations: new URL('../migrations', import.meta.url),
  settings: [timeZone],
  pinned: { TIFFIN_CURRENCY: currency },
  apiKeys: storeKeys,
  routes: [listOrders, filterChoices, orderDetail, topStores, recordAudit, ...auditRoutes],
  metrics: auditGauges,
  subscriptions,
  copies,
  jobs: [fillConsumers],
});
