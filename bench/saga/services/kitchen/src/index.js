import { defineService, serve } from 'tiffin/kit';
import { kitchen } from '../../../contracts.js';
import { steps } from '../../../workload.js';

export default defineService({
  name: 'kitchen',
  migrations: new URL('../migrations', import.meta.url),
  commands: serve(kitchen, {
    CreateTicket: steps.createTicket,
    ConfirmTicket: steps.confirmTicket,
    RejectTicket: steps.rejectTicket,
  }),
});
