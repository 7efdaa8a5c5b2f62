import { line, orderId } from '@tiffin/contracts';
import { actsFor, notFound, route } from '@tiffin/kit';
import { z } from 'zod';
import { findTicket } from './ticket-table.ts';

export const ticketRoutes = [
  route({
    method: 'GET',
    path: '/api/tickets/:orderId',
    summary: 'Read a ticket',
    roles: ['store'],
    params: z.object({ orderId }),
    response: z.object({ orderId, state: z.string(), lines: z.array(line), note: z.string().nullable() }),
    async handle({ db, caller, params }) {
      const ticket = await findTicket(db, params.orderId);
      if (!ticket || !actsFor(caller, 'store', ticket.storeId)) throw notFound(`ticket ${params.orderId}`);
      return ticket;
    },
  }),
];
