import { defineService, serve } from 'tiffin/kit';
import { consumer } from '../../../contracts.js';
import { steps } from '../../../workload.js';

export default defineService({
  name: 'consumer',
  migrations: new URL('../migrations', import.meta.url),
  commands: serve(consumer, { CheckCustomer: steps.checkCustomer }),
});
