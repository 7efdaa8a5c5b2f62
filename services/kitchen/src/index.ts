import { currency } from '@tiffin/contracts';
import { defineService } from '@tiffin/kit';
import { storeRoutes } from './stores/routes.ts';
import { commands } from './tickets/commands.ts';
import { ticketRoutes } from './tickets/routes.ts';

export default defineService({
  name: 'kitchen',
  migrations: new URL('../migrations', import.meta.url),
  pinned: { TIFFIN_CURRENCY: currency },
  routes: [...storeRoutes, ...ticketRoutes],
  commands,
});
