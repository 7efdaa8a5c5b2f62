import { randomUUID } from 'node:crypto';
import { kitchenCommands } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';

let testbed, store;
beforeEach(async () => {
  testbed = await startTestbed([kitchen]);
  store = testbed.as('store', 'deli');
  await testbed
    .as('operator', 'admin')
    .put('/api/stores/deli', { name: 'Deli', address: '1 Market Square', deliveryFee: 0, open: true });
  await store.put('/api/stores/deli/menu', { items: [{ id: 'rice', name: 'Rice', price: 9000 }] });
});
afterEach(() => testbed.stop());

const lines = [{ itemId: 'rice', name: 'Rice', price: 9000, quantity: 2 }];

async function offered() {
  const orderId = randomUUID();
  const order = { orderId, storeId: 'deli', consumerId: 'ann', lines, deliveryFee: 0, note: null };
  await testbed.command(kitchenCommands.CreateTicket, order);
  await testbed.command(kitchenCommands.ConfirmTicket, { orderId });
  return orderId;
}

const threeOffered = async () => [await offered(), await offered(), await offered()];
const outcome = async () => ({
  expired: (await store.get('/api/tickets?unacknowledged=true')).items.length,
  open: (await store.get('/api/stores/deli')).open,
});

test('three tickets that time out close the store', async () => {
  await threeOffered();
  await testbed.clock.advance('10m');
  expect(await outcome()).toEqual({ expired: 3, open: false });
});

test('tickets that run out while their customers revise them are not missed', async () => {
  const ids = await threeOffered();
  for (const orderId of ids) await testbed.command(kitchenCommands.LockTicket, { orderId, revision: 1, lines });
  await testbed.clock.advance('11m');
  for (const orderId of ids) await testbed.command(kitchenCommands.UnlockTicket, { orderId, revision: 1 });
  expect(await outcome()).toEqual({ expired: 3, open: true });
});

test('nor are tickets that run out while the kitchen is down', async () => {
  await threeOffered();
  await testbed.replica('kitchen').stop();
  await testbed.clock.advance('20m');
  await testbed.start(kitchen);
  await testbed.idle();
  expect(await outcome()).toEqual({ expired: 3, open: true });
});
