import { subscribe } from 'tiffin/kit';
import { bookingsEvents } from '../../template/contracts/index.ts';
import { storedTerms } from './deposit.ts';
import { gracePeriod } from './grace-period.ts';

export const fromBookings = subscribe(bookingsEvents, {
  async BookingConfirmed(tx, { bookingId }) {
    const terms = storedTerms.write({ amount: 5000, refundable: true });
    await tx.one`insert into deposits values (${bookingId}, 'DUE', ${terms})`;
    gracePeriod.set(tx, bookingId, new Date(tx.now.getTime() + 3_600_000));
  },
});
