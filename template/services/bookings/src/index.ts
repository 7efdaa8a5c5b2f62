import { defineService } from 'tiffin/kit';
import { bookRoom } from './book-room.ts';
import { commands } from './commands.ts';
import { routes } from './routes.ts';

export default defineService({
  name: 'bookings',
  migrations: new URL('../migrations', import.meta.url),
  routes,
  commands,
  sagas: [bookRoom],
});
