import { command, commands, event, events } from 'tiffin/kit/declare';
import { z } from 'zod';
import { bookingId, byBooking, night, room } from './values.ts';

const booking = z.object({ bookingId, guestId: z.string(), room, night });
export type Booking = z.infer<typeof booking>;

export const bookingsCommands = commands('bookings', {
  ConfirmBooking: command(booking, byBooking, ['already_booked']),
  RejectBooking: command(z.object({ bookingId, failure: z.object({ reason: z.string() }) }), byBooking),
});

export const bookingsEvents = events('bookings', {
  BookingConfirmed: event(booking, byBooking),
});
