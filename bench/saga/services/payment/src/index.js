import { defineService, serve } from 'tiffin/kit';
import { payment } from '../../../contracts.js';
import { steps } from '../../../workload.js';

export default defineService({
  name: 'payment',
  migrations: new URL('../migrations', import.meta.url),
  commands: serve(payment, {
    Authorize: async (tx, order) => ((await steps.authorize(tx, order)) ? undefined : { refuse: 'declined' }),
  }),
});
