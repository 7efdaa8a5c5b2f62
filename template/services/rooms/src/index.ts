import { defineService } from 'tiffin/kit';
import { commands, holds } from './holds.ts';
import { routes } from './routes.ts';

export default defineService({
  name: 'rooms',
  migrations: new URL('../migrations', import.meta.url),
  sharedTables: [holds],
  routes,
  commands,
});
