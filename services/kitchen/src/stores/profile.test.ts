import { NO_RULES, kitchenEvents } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';

const least = { name: 'Deli', address: '1 Market Square', deliveryFee: 500, open: true };
const rules = {
  hours: [{ day: 'fri', from: '17:00', to: '02:00' }],
  closedDates: ['2026-12-25'],
  minimumOrder: 12_000,
  zones: [{ postcodes: ['04', 'sw1 a'], deliveryFee: 0 }],
  pickup: true,
};
const full = { ...least, ...rules, phone: '+82 2 555 0100' };

let testbed;
beforeAll(async () => (testbed = await startTestbed([kitchen], { settings: { TIFFIN_TIME_ZONE: 'UTC' } })));
afterAll(() => testbed.stop());

const put = (id, ...request) => testbed.as('operator').send('PUT', `/api/stores/${id}`, ...request);
const get = (id) => testbed.as('customer').send('GET', `/api/stores/${id}`);

test('a store that sets no rules is open and delivers anywhere', async () => {
  expect((await put('plain', least)).body).toEqual({
    id: 'plain',
    ...least,
    ...NO_RULES,
    phone: null,
    email: null,
    standing: 'active',
    openNow: true,
    closedReason: null,
  });
});

test('a PUT keeps the optional fields that it does not name, and clears those that it empties', async () => {
  await put('keeps', full);
  await put('keeps', { ...least, open: false });
  expect((await get('keeps')).body).toEqual({
    ...full,
    id: 'keeps',
    standing: 'active',
    open: false,
    openNow: false,
    closedReason: null,
  });
  await testbed.idle();
  expect((await testbed.published(kitchenEvents.StoreChanged)).at(-1)).toEqual({
    storeId: 'keeps',
    version: 2,
    name: 'Deli',
    deliveryFee: 500,
    open: false,
    rules,
  });
  const emptied = { ...NO_RULES, phone: null };
  expect((await put('keeps', { ...least, ...emptied })).body).toMatchObject(emptied);
});

test('what a GET gives can be PUT back, but not by a second device after the first has closed the store', async () => {
  await put('shared', full);
  const { body, headers } = await get('shared');
  const ifMatch = { 'if-match': headers.get('etag') };
  const closed = await put('shared', { ...body, open: false }, ifMatch);
  expect([closed.status, (await put('shared', body, ifMatch)).status]).toEqual([200, 412]);
  const after = await get('shared');
  expect([after.body.open, after.headers.get('etag')]).toEqual([false, closed.headers.get('etag')]);
});

test('a store opens by the clock, and its ETag stays the same', async () => {
  const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toUTCString().toLowerCase();
  const [from, to] = [inHours(1), inHours(3)];
  const hours = [{ day: from.slice(0, 3), from: from.slice(17, 22), to: to.slice(17, 22) }];
  const before = await put('timed', { ...least, hours });
  await testbed.clock.advance('2h');
  const after = await get('timed');
  expect([before.body.openNow, after.body.openNow]).toEqual([false, true]);
  expect(after.headers.get('etag')).toBe(before.headers.get('etag'));
});

const zone = (...postcodes) => ({ postcodes, deliveryFee: 0 });

test.each([
  ['hours.0.day', { hours: [{ day: 'monday', from: '09:00', to: '17:00' }] }],
  ['hours.0.from', { hours: [{ day: 'mon', from: '9:00', to: '17:00' }] }],
  ['hours.0.to', { hours: [{ day: 'mon', from: '17:00', to: '26:00' }] }],
  ['closedDates.0', { closedDates: ['2026-02-30'] }],
  ['zones.0.postcodes', { zones: [zone()] }],
  ['zones.0.postcodes.0', { zones: [zone('-')] }],
  ['zones.0.postcodes.0', { zones: [zone('04*')] }],
  ['zones.1.postcodes.0', { zones: [zone('SW1'), zone('sw 1')] }],
  ['phone', { phone: 'ring us' }],
  ['email', { email: 'deli@example.com\r\nBcc: other@example.com' }],
])('a profile with a wrong %s is refused', async (field, changes) => {
  expect(await put('wrong', { ...least, ...changes })).toMatchObject({ status: 400, body: { errors: [{ field }] } });
});
