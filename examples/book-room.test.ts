// The example of docs/sagas.md: a model of the saga in template/.
import { describeExploration, explore, saga } from 'tiffin/kit';
import { bookingsCommands, roomsCommands } from '../template/contracts/index.ts';
import { bookRoom } from '../template/services/bookings/src/book-room.ts';

const booking = { bookingId: '00000000-0000-4000-8000-000000000000', guestId: 'g', room: '101', night: '2030-05-01' };

const set = (value) => (move) => void (move.state.value = value);
const unless = (refuse, handler) => (move) => (move.choose('yes', 'no') === 'no' ? { refuse } : handler(move));

const modelOf = (definition) => ({
  participants: {
    bookings: {
      state: { value: 'none' },
      sagas: [definition],
      actions: { 'a guest books': { run: (move) => move.startSaga('book-room', 'first', booking) } },
      commands: { ConfirmBooking: unless('already_booked', set('confirmed')), RejectBooking: set('rejected') },
    },
    rooms: {
      state: { value: 'free' },
      commands: { HoldRoom: unless('room_taken', set('held')), ReleaseRoom: set('free') },
    },
  },
  atRest: {
    'a room is held only for a confirmed booking': ({ bookings, rooms }) =>
      (rooms.value === 'held') === (bookings.value === 'confirmed'),
  },
});

test('the saga holds in every ordering', () => {
  expect(explore(modelOf(bookRoom)).broken).toBeUndefined();
});

test('without its undo, the explorer shows how a room stays held', () => {
  const careless = saga('book-room', { version: 2, renamed: { save: 'saveBooking' } })
    .begin('saveBooking', { undo: bookingsCommands.RejectBooking })
    .step('holdRoom', roomsCommands.HoldRoom)
    .pivot('confirmBooking', bookingsCommands.ConfirmBooking);
  const report = describeExploration(explore(modelOf(careless)));
  expect(report).toContain('Not true: a room is held only for a confirmed booking');
});
