import { command, commands } from 'tiffin/kit';
import { z } from 'zod';

const about = (fields, refusals) => command(z.object({ id: z.int(), ...fields }), ({ id }) => String(id), refusals);

export const orders = commands('orders', {
  ApproveOrder: about({}),
  RejectOrder: about({ sku: z.int(), quantity: z.int() }),
});
export const consumer = commands('consumer', { CheckCustomer: about({ customer: z.int() }) });
export const kitchen = commands('kitchen', {
  CreateTicket: about({}),
  ConfirmTicket: about({}),
  RejectTicket: about({}),
});
export const payment = commands('payment', { Authorize: about({ total: z.int() }, ['declined']) });
