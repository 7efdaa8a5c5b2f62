import { startTestbed } from 'tiffin/testing';
import { bookingsEvents, roomsCommands } from '../../../contracts/index.ts';
import rooms from '../../rooms/src/index.ts';
import bookings from './index.ts';

const night = '2030-05-01';

let testbed;
afterEach(() => testbed.stop());

/** Gives the booking once nothing more can happen to it. */
async function book(guestId, room) {
  const guest = testbed.as('guest', guestId);
  const { id } = await guest.post('/api/bookings', { room, night });
  await testbed.idle();
  return guest.get(`/api/bookings/${id}`);
}

test('of two guests who want one room, one gets it', async () => {
  testbed = await startTestbed([bookings, rooms]);
  const both = await Promise.all([book('guest-1', '101'), book('guest-2', '101')]);

  expect(new Set(both.map(({ state, reason }) => reason ?? state))).toEqual(new Set(['CONFIRMED', 'room_taken']));
  expect(await testbed.published(bookingsEvents.BookingConfirmed)).toHaveLength(1);
});

test("a guest's second room for a night is held, and then released", async () => {
  testbed = await startTestbed([bookings, rooms]);
  await book('guest-1', '101');

  expect(await book('guest-1', '102')).toMatchObject({ state: 'REJECTED', reason: 'already_booked' });
  expect(await book('guest-2', '102')).toMatchObject({ state: 'CONFIRMED' });
});

test('a booking is rejected if the rooms service is silent for five minutes', async () => {
  testbed = await startTestbed([bookings]);
  const { id } = await book('guest-1', '101');
  const read = () => testbed.as('guest', 'guest-1').get(`/api/bookings/${id}`);

  await testbed.clock.advance('4m');
  expect(await read()).toMatchObject({ state: 'PENDING' });

  await testbed.clock.advance('1m');
  expect(await read()).toMatchObject({ state: 'REJECTED', reason: 'timeout' });
  // The hold may have been made, with only its answer lost.
  expect(await testbed.published(roomsCommands.ReleaseRoom)).toHaveLength(1);
});
