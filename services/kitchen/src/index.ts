import { currency, timeZone } from '@tiffin/contracts';
import { defineService } from '@tiffin/kit';
import { accessLookups, apiKeys } from './access/access.ts';
import { auditRoutes } from './audit.ts';
import { keyRoutes } from './keys/routes.ts';
import { memberRoutes } from './members/routes.ts';
import { menuCsvRoutes } from './menu-csv/routes.ts';
import { menuRoutes } from './menus/routes.ts';
import { soldOutRoutes } from './menus/sold-out.ts';
import { offerLookup } from './offers/find-offer.ts';
import { snapshots } from './snapshots.ts';
import { storeRoutes } from './stores/routes.ts';
import { subscriptions } from './subscriptions.ts';
import { acceptTimeout, acceptTimer } from './tickets/change-ticket.ts';
import { commands } from './tickets/commands.ts';
import { pickupLookup } from './tickets/riders.ts';
import { ticketRoutes } from './tickets/routes.ts';
import { streamLimits } from './ticket-stream/stream-limits.ts';
import { endRevokedStreams, pushTickets, ticketStream } from './ticket-stream/ticket-stream.ts';

export default defineService({
  name: 'kitchen',
  migrations: new URL('../migrations', import.meta.url),
  settings: [acceptTimeout, streamLimits, timeZone],
  pinned: { TIFFIN_CURRENCY: currency },
  apiKeys,
  routes: [
    ...storeRoutes,
    ...memberRoutes,
    ...keyRoutes,
    ...accessLookups,
    ...menuRoutes,
    ...soldOutRoutes,
    ...menuCsvRoutes,
    offerLookup,
    ticketStream,
    ...ticketRoutes,
    pickupLookup,
    ...snapshots,
    ...auditRoutes,
  ],
  commands,
  subscriptions,
  timers: [acceptTimer],
  jobs: [pushTickets, endRevokedStreams],
});
