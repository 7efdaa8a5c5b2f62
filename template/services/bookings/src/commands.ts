import { serve } from 'tiffin/kit';
import { bookingsCommands, bookingsEvents } from '../../../contracts/index.ts';

export const commands = serve(bookingsCommands, {
  async ConfirmBooking(tx, booking) {
    const { bookingId, guestId, night } = booking;
    // The guest's other bookings have other keys, and may be at this step too.
    await tx.lock(`guest/${guestId}`);
    const other = await tx.first`
      select from bookings where guest_id = ${guestId} and night = ${night} and state = 'CONFIRMED'`;
    if (other) return { refuse: 'already_booked' };
    await tx.one`update bookings set state = 'CONFIRMED' where id = ${bookingId}`;
    tx.publish(bookingsEvents.BookingConfirmed, booking);
  },

  async RejectBooking(tx, { bookingId, failure }) {
    await tx.one`update bookings set state = 'REJECTED', reason = ${failure.reason} where id = ${bookingId}`;
  },
});
