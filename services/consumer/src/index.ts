import { defineService } from '@tiffin/kit';
import { auditRoutes } from './audit.ts';
import { commands } from './commands.ts';
import { followOrders } from './follow-orders.ts';
import { pointsBranch } from './receive-credit.ts';
import { repeatErasures } from './repeat-erasures.ts';
import { routes } from './routes.ts';

export default defineService({
  name: 'consumer',
  migrations: new URL('../migrations', import.meta.url),
  routes: [...routes, ...auditRoutes],
  commands,
  branches: [pointsBranch],
  subscriptions: [followOrders],
  jobs: [repeatErasures],
});
