import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { startTestbed } from 'tiffin/testing';
import { bookingsEvents } from '../../template/contracts/index.ts';
import { allGuests, depositsEvents, guestsEvents } from './contracts.ts';
import deposits from './index.ts';

let testbed, bank, statuses, keys;

beforeEach(async () => {
  [statuses, keys] = [[], []];
  bank = createServer((request, response) => {
    keys.push(request.headers['idempotency-key']);
    response.writeHead(statuses.shift() ?? 200).end();
  });
  await once(bank.listen(0, '127.0.0.1'), 'listening');
  testbed = await startTestbed([], { settings: { BANK_URL: `http://127.0.0.1:${bank.address().port}` } });
  testbed.answer(allGuests, () => ({ items: [], next: null, rows: 0, total: 0 }));
  await testbed.start(deposits);
});
afterEach(() => (bank.close().closeAllConnections(), testbed.stop()));

async function confirmed() {
  const booking = { bookingId: randomUUID(), guestId: 'guest-1', room: '101', night: '2030-05-01' };
  await testbed.deliver(bookingsEvents.BookingConfirmed, booking);
  return booking.bookingId;
}
const waive = (id) => testbed.as('clerk').send('POST', `/api/deposits/${id}/waive`);

test('a deposit is taken after an hour, under one key however often the bank fails', async () => {
  statuses = [503, 503];
  const bookingId = await confirmed();
  expect(await testbed.metric('deposits_open')).toBe(1);
  await testbed.clock.advance('70m');

  expect(await testbed.published(depositsEvents.DepositTaken)).toEqual([{ bookingId, amount: 5000 }]);
  expect(keys).toEqual([keys[0], keys[0], keys[0]]);
  expect((await waive(bookingId)).body.code).toBe('too_late');
});

test('one that is waived is not taken, and is pruned', async () => {
  const bookingId = await confirmed();
  expect((await waive(bookingId)).body).toEqual({ state: 'WAIVED' });
  await testbed.clock.advance('70m');
  expect([keys, (await waive(bookingId)).status]).toEqual([[], 404]);
});

test('one that is declined needs an operator', async () => {
  const problems = () => testbed.as('operator').get('/api/problems/deposits');
  statuses = [402];
  await confirmed();
  expect(await problems()).toEqual({ problems: [] });
  await testbed.clock.advance('70m');
  expect(await problems()).toEqual({ problems: ['a deposit was declined'] });
});

test("the copy keeps a guest's newest version", async () => {
  await testbed.deliver(guestsEvents.GuestChanged, { id: 'guest-1', plan: 'free', country: 'PT', version: 2 });
  await testbed.deliver(guestsEvents.GuestChanged, { id: 'guest-1', plan: 'free', country: 'ES', version: 1 });
  expect(await testbed.replica('deposits').db.all`select country from guests`).toEqual([{ country: 'PT' }]);
});
