import { consumerEvents, currency } from '@tiffin/contracts';
import { defineService, subscribe } from '@tiffin/kit';
import { storeRoutes } from './stores/routes.ts';
import { acceptTimeout, acceptTimer } from './tickets/change-ticket.ts';
import { commands } from './tickets/commands.ts';
import { ticketRoutes } from './tickets/routes.ts';
import { pushTickets, ticketStream } from './tickets/ticket-stream.ts';
import { eraseNotes } from './tickets/ticket-table.ts';

export default defineService({
  name: 'kitchen',
  migrations: new URL('../migrations', import.meta.url),
  settings: [acceptTimeout],
  pinned: { TIFFIN_CURRENCY: currency },
  routes: [...storeRoutes, ticketStream, ...ticketRoutes],
  commands,
  subscriptions: [subscribe(consumerEvents, { ConsumerErased: (tx, { consumerId }) => eraseNotes(tx, consumerId) })],
  timers: [acceptTimer],
  jobs: [pushTickets],
});
