import { defineService } from '@tiffin/kit';
import { storeKeys } from '@tiffin/store-access';
import { auditRoutes } from './audit.ts';
import { commands } from './commands.ts';
import { consumers } from './consumers/consumer-table.ts';
import { subscriptions } from './subscriptions.ts';
import { pointsBranch } from './credits/receive-credit.ts';
import { repeatErasures } from './consumers/repeat-erasures.ts';
import { consumerRoutes } from './consumers/routes.ts';

export default defineService({
  name: 'consumer',
  migrations: new URL('../migrations', import.meta.url),
  sharedTables: [consumers],
  apiKeys: storeKeys,
  routes: [...consumerRoutes, ...auditRoutes],
  commands,
  branches: [pointsBranch],
  subscriptions,
  jobs: [repeatErasures],
});
