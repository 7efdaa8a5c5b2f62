import { copy, copyTable, ignore, subscribe } from 'tiffin/kit';
import { allGuests, guestsEvents, type Guest } from './contracts.ts';

const keepGuest = copyTable<Guest>({
  table: 'guests',
  id: 'id',
  version: 'version',
  rowOf: ({ id, country, version }) => ({ id, country, version }),
});

export const guestCopy = copy(allGuests, keepGuest);

export const fromGuests = subscribe(
  guestsEvents,
  { GuestChanged: keepGuest, ...ignore('it changes nothing', 'GuestGreeted') },
  { plan: ['free', 'paid'] },
);
