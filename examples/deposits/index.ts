// The examples of docs/kit.md: a service that takes a deposit for each booking of the app in template/.
import { defineService } from 'tiffin/kit';
import { bankUrl, takeDeposit } from './bank.ts';
import { fromBookings } from './bookings.ts';
import { guestCopy, fromGuests } from './guests.ts';
import { gracePeriod } from './grace-period.ts';
import { declinedDeposits, openDeposits, pruneWaived } from './operations.ts';
import { answerState, waiveRoute } from './routes.ts';

export default defineService({
  name: 'deposits',
  migrations: new URL('migrations', import.meta.url),
  settings: [bankUrl],
  routes: [waiveRoute, answerState],
  subscriptions: [fromBookings, fromGuests],
  copies: [guestCopy],
  timers: [gracePeriod],
  calls: [takeDeposit],
  jobs: [pruneWaived],
  metrics: [openDeposits],
  problems: [declinedDeposits],
});
