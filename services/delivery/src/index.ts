import { defineService } from '@tiffin/kit';
import { storeKeys } from '@tiffin/store-access';
import { auditRoute } from './audit.ts';
import { commands } from './deliveries/commands.ts';
import { freeOverdueRiders, pickupTimeout } from './deliveries/pickup-timeout.ts';
import { readDeliveries } from './deliveries/read-deliveries.ts';
import { deliveryRoutes } from './deliveries/routes.ts';
import { dispatch } from './dispatch/dispatch.ts';
import { repairDueTimes } from './dispatch/repair-due-times.ts';
import { riderRoutes } from './dispatch/rider-routes.ts';
import { gauges } from './gauges.ts';
import { riders } from './riders/rider-table.ts';
import { deliverySnapshot } from './snapshots.ts';
import { subscriptions } from './subscriptions.ts';

export default defineService({
  name: 'delivery',
  migrations: new URL('../migrations', import.meta.url),
  isUrgent: false,
  settings: [pickupTimeout],
  sharedTables: [riders],
  apiKeys: storeKeys,
  routes: [...riderRoutes, ...readDeliveries, ...deliveryRoutes, deliverySnapshot, auditRoute],
  commands,
  subscriptions,
  jobs: [dispatch, freeOverdueRiders, repairDueTimes],
  metrics: gauges,
});
