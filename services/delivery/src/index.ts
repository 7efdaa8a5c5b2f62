import { defineService } from '@tiffin/kit';
import { dispatch } from './dispatch.ts';
import { followTickets } from './follow-tickets.ts';
import { riderRoutes } from './riders.ts';
import { deliveryRoutes } from './routes.ts';

export default defineService({
  name: 'delivery',
  migrations: new URL('../migrations', import.meta.url),
  routes: [...riderRoutes, ...deliveryRoutes],
  subscriptions: [followTickets],
  jobs: [dispatch],
});
