import { timer } from 'tiffin/kit';
import { takeDeposit } from './bank.ts';
import { storedTerms } from './deposit.ts';

export const gracePeriod = timer('grace-period', async (tx, bookingId) => {
  const due = await tx.first<{ terms: unknown }>`
    update deposits set state = 'TAKING' where booking_id = ${bookingId} and state = 'DUE' returning terms`;
  if (due) takeDeposit.request(tx, bookingId, { bookingId, amount: storedTerms.read(due.terms, bookingId).amount });
});
