import { randomUUID } from 'node:crypto';
import { orderAwaitsStore } from '@tiffin/contracts';
import { unavailable } from '@tiffin/kit';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';
import { confirmTicket } from './create-ticket.ts';
import { insertTicket } from './ticket-table.ts';
import { newTicket } from './ticket.ts';

let testbed, store, db, isOrderDown;
const approved = new Set();
beforeAll(async () => {
  testbed = await startTestbed([kitchen]);
  testbed.answer(orderAwaitsStore, ({ orderId }) => {
    if (isOrderDown) throw unavailable('The order service');
    return approved.has(orderId);
  });
  [store, { db }] = [testbed.as('store', 'deli'), testbed.replica('kitchen')];
  await testbed
    .as('operator')
    .put('/api/stores/deli', { name: 'Deli', address: '1 Market Square', deliveryFee: 0, open: true });
});
afterAll(() => testbed.stop());

async function pendingTicket() {
  const orderId = randomUUID();
  await db.transact(orderId, (tx) => insertTicket(tx, newTicket({ orderId, storeId: 'deli' })));
  return orderId;
}
const accept = (orderId) => store.send('POST', `/api/tickets/${orderId}/accept`, { readyInMinutes: 5 });

test('a ticket can be accepted as soon as its order is approved, and the late command changes nothing', async () => {
  const orderId = await pendingTicket();
  expect((await accept(orderId)).status).toBe(409);
  approved.add(orderId);
  const { body } = await accept(orderId);
  expect(body).toMatchObject({ state: 'ACCEPTED' });
  await db.transact(orderId, (tx) => confirmTicket(tx, { orderId }));
  expect(await store.get(`/api/tickets/${orderId}`)).toEqual(body);
});

test("a store's list has the ticket of an approved order, and not one that is still being paid for", async () => {
  const [first] = [await pendingTicket(), await pendingTicket()];
  approved.add(first);
  expect((await store.get('/api/tickets?state=AWAITING_ACCEPTANCE')).items).toMatchObject([{ orderId: first }]);
});

test('while the order service is down, a pending ticket can be read, and its accept is to be tried again', async () => {
  const orderId = await pendingTicket();
  isOrderDown = true;
  expect(await store.get(`/api/tickets/${orderId}`)).toMatchObject({ state: 'CREATE_PENDING' });
  expect((await accept(orderId)).status).toBe(503);
});
