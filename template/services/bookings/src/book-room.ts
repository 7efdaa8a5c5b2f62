import { saga } from 'tiffin/kit';
import { bookingsCommands, roomsCommands, type Booking } from '../../../contracts/index.ts';

export const bookRoom = saga<Booking>('book-room', { version: 1 })
  .begin('saveBooking', { undo: bookingsCommands.RejectBooking })
  .step('holdRoom', roomsCommands.HoldRoom, { undo: roomsCommands.ReleaseRoom, timeout: '5m' })
  .pivot('confirmBooking', bookingsCommands.ConfirmBooking);
