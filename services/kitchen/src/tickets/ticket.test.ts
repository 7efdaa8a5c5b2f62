import { randomUUID } from 'node:crypto';
import { kitchenCommands as commands, kitchenEvents as events } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import fc from 'fast-check';
import kitchen from '../index.ts';

const rice = (quantity, price = 9000) => ({ itemId: 'rice', name: 'Rice', price, quantity });
const STEPS = ['accept', 'start', 'ready'];

let testbed, store;
beforeEach(async () => {
  testbed = await startTestbed([kitchen]);
  store = testbed.as('store', 'deli');
  await testbed
    .as('operator', 'admin')
    .put('/api/stores/deli', { name: 'Deli', address: '1 Market Square', deliveryFee: 500, open: true });
  await store.put('/api/stores/deli/menu', { items: [{ id: 'rice', name: 'Rice', price: 9000 }] });
});
afterEach(() => testbed.stop());

function create(orderId, changes) {
  const order = { orderId, storeId: 'deli', consumerId: 'ann', lines: [rice(1)], deliveryFee: 500, note: null };
  return testbed.command(commands.CreateTicket, { ...order, ...changes });
}

/** Gives the refusal's code, if the step is refused. */
async function press(orderId, step) {
  const body = step === 'accept' ? { readyInMinutes: 5 } : undefined;
  return (await store.send('POST', `/api/tickets/${orderId}/${step}`, body)).body.code;
}

async function offeredTicket(...steps) {
  const orderId = randomUUID();
  await create(orderId);
  await testbed.command(commands.ConfirmTicket, { orderId });
  for (const step of steps) expect(await press(orderId, step)).toBeUndefined();
  return orderId;
}

const read = (orderId) => store.get(`/api/tickets/${orderId}`);
const lock = (orderId, revision) => testbed.command(commands.LockTicket, { orderId, revision, lines: [rice(3)] });

test.each([
  [{ storeId: 'nowhere' }, 'store_closed'],
  [{ lines: [{ ...rice(1), itemId: 'cake' }] }, 'item_unavailable'],
  [{ lines: [rice(1, 8999)] }, 'price_changed'],
  [{ deliveryFee: 499 }, 'price_changed'],
])('an order with %j is refused as %s', async (changes, refusal) => {
  expect(await create(randomUUID(), changes)).toEqual({ refusal });
});

test('a ticket that is undone before it is created stays rejected', async () => {
  const orderId = randomUUID();
  await testbed.command(commands.RejectTicket, { orderId, storeId: 'deli' });
  await create(orderId);
  expect(await testbed.as('operator').get(`/api/tickets/${orderId}`)).toMatchObject({ state: 'REJECTED' });
});

test('whatever the store presses, only the next step counts, and each is announced once', async () => {
  async function check(presses) {
    const orderId = await offeredTicket();
    let done = 0;
    for (const step of presses) {
      const isNext = step === STEPS[done];
      expect(await press(orderId, step)).toBe(isNext ? undefined : 'wrong_state');
      if (isNext) done++;
    }
    for (const [index, type] of [events.TicketAccepted, events.TicketStarted, events.TicketReady].entries()) {
      const announced = (await testbed.published(type)).filter((it) => it.orderId === orderId);
      expect(announced.map(({ version }) => version)).toEqual(index < done ? [index + 2] : []);
    }
  }
  const presses = fc.array(fc.constantFrom(...STEPS), { minLength: 4, maxLength: 10 });
  await fc.assert(fc.asyncProperty(presses, check), { seed: 14, numRuns: 15 });
});

test.each([
  ['customer', ['accept'], { result: { wasted: false } }, 'CANCELED'],
  ['customer', ['accept', 'start'], { refusal: 'already_cooking' }, 'COOKING'],
  ['store', ['accept', 'start'], { result: { wasted: true } }, 'WASTED'],
  ['operator', STEPS, { result: { wasted: true } }, 'WASTED'],
])('a cancel by the %s after %j gets %j, and so does its repeat', async (by, steps, reply, state) => {
  const orderId = await offeredTicket(...steps);
  for (let times = 0; times < 2; times++)
    expect(await testbed.command(commands.CancelTicket, { orderId, by })).toEqual(reply);
  expect(await read(orderId)).toMatchObject({ state });
  expect(await testbed.published(events.TicketCanceled)).toHaveLength(reply.refusal ? 0 : 1);
});

test('an accepted ticket neither times out nor can be revised', async () => {
  const orderId = await offeredTicket('accept');
  await testbed.clock.advance('1h');
  expect(await lock(orderId, 1)).toEqual({ refusal: 'already_accepted' });
  expect(await read(orderId)).toMatchObject({ state: 'ACCEPTED' });
});

test('the store cannot answer during a revision, and then accepts the new lines', async () => {
  const orderId = await offeredTicket();
  await lock(orderId, 1);
  expect([await press(orderId, 'accept'), await press(orderId, 'reject')]).toEqual(['being_revised', 'being_revised']);
  await testbed.command(commands.ReviseTicket, { orderId, revision: 1, lines: [rice(3)] });
  await press(orderId, 'accept');
  expect(await read(orderId)).toMatchObject({ state: 'ACCEPTED', lines: [{ quantity: 3 }] });
});

test('a lock that comes after its own undo is refused, and a later revision is not', async () => {
  const orderId = await offeredTicket();
  await testbed.command(commands.UnlockTicket, { orderId, revision: 1 });
  expect([await lock(orderId, 1), await lock(orderId, 2)]).toEqual([{ refusal: 'revision_abandoned' }, {}]);
});

test('a ticket whose time runs out while it is locked is cancelled when it is unlocked', async () => {
  const orderId = await offeredTicket();
  await lock(orderId, 1);
  await testbed.clock.advance('11m');
  expect(await read(orderId)).toMatchObject({ state: 'REVISION_PENDING' });
  await testbed.command(commands.UnlockTicket, { orderId, revision: 1 });
  expect(await testbed.published(events.TicketCanceled)).toMatchObject([{ orderId, cause: 'accept_timeout' }]);
});
