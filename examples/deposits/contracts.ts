import { event, events, lookup, mustKnow, snapshot } from 'tiffin/kit/declare';
import { z } from 'zod';
import { bookingId, byBooking } from '../../template/contracts/values.ts';

export const depositsEvents = events('deposits', {
  DepositTaken: event(z.object({ bookingId, amount: z.int(), fee: mustKnow(z.int()).optional() }), byBooking),
});

export const depositState = lookup('deposits', 'state', {
  query: z.object({ bookingId }),
  response: z.object({ state: z.string().nullable() }),
});

const guest = z.object({ id: z.string(), country: z.string(), plan: z.enum(['free', 'paid']), version: z.int() });
export type Guest = z.infer<typeof guest>;

export const guestsEvents = events('guests', {
  GuestChanged: event(guest, ({ id }) => id),
  GuestGreeted: event(guest, ({ id }) => id),
});

export const allGuests = snapshot('guests', 'guests', guestsEvents.GuestChanged);
