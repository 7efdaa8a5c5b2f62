import { defineService } from '@tiffin/kit';
import { auditRoute } from './audit.ts';
import { dispatch } from './dispatch.ts';
import { followTickets } from './follow-tickets.ts';
import { repairDueTimes } from './repair-due-times.ts';
import { riderRoutes } from './riders.ts';
import { deliveryRoutes } from './routes.ts';
import { deliverySnapshot } from './snapshot.ts';

export default defineService({
  name: 'delivery',
  migrations: new URL('../migrations', import.meta.url),
  routes: [...riderRoutes, ...deliveryRoutes, deliverySnapshot, auditRoute],
  subscriptions: [followTickets],
  jobs: [dispatch, repairDueTimes],
});
