// What the kit tells an operator about variants of the app in template/.
import { defineService, saga, startSaga } from 'tiffin/kit';
import { startTestbed } from 'tiffin/testing';
import { bookingsCommands, roomsCommands } from '../template/contracts/index.ts';
import { bookRoom } from '../template/services/bookings/src/book-room.ts';
import bookings from '../template/services/bookings/src/index.ts';

let testbed;
afterEach(() => testbed.stop());

async function start(changes) {
  const service = defineService({ ...bookings.definition, ...changes });
  testbed = await startTestbed([service], { settings: { TIFFIN_STEP_TIMEOUT: '1m' } });
}

const inPairs = saga('book-room', { version: 2 })
  .begin('saveBooking', { undo: bookingsCommands.RejectBooking })
  .step('holdRoom', roomsCommands.HoldRoom, { undo: roomsCommands.ReleaseRoom, timeout: '5m' })
  .alongside('holdAgain', roomsCommands.HoldRoom, { timeout: '1h' })
  .pivot('confirmBooking', bookingsCommands.ConfirmBooking);

test.each([bookRoom, inPairs])(
  "version $version is neither overdue nor stuck within its steps' own timeouts, and is once an undo hangs",
  async (definition) => {
    await start({ sagas: [definition] });
    const signs = async () => [
      (await testbed.as('operator').get('/api/pipeline/bookings')).overdue.length,
      (await testbed.metric('tiffin_oldest_running_saga_seconds', { saga: 'book-room' })) > 0,
    ];
    const data = { bookingId: crypto.randomUUID(), guestId: 'guest-1', room: '101', night: '2030-05-01' };
    await testbed.replica('bookings').db.transact(data.bookingId, async (tx) => {
      await tx.one`insert into bookings values (${data.bookingId}, ${data.guestId}, ${data.room}, ${data.night})`;
      await startSaga(tx, definition, { key: data.bookingId, data });
    });
    await testbed.clock.advance('4m');
    expect(await signs()).toEqual([0, false]);
    await testbed.clock.advance('4m');
    expect(await signs()).toEqual([1, true]);
  },
);

test('a check that fails is a problem, and hides no other', async () => {
  await start({ problems: [() => Promise.reject(new Error('broken')), async () => undefined, async () => 'a leak'] });
  const { problems } = await testbed.as('operator').get('/api/problems/bookings');
  expect(problems).toEqual(['one of its checks failed (see its log)', 'a leak']);
});
