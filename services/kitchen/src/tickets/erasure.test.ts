import { randomUUID } from 'node:crypto';
import { consumerEvents, kitchenCommands as commands } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';

const rice = (note) => ({ lineId: randomUUID(), itemId: 'rice', name: 'Rice', price: 9000, quantity: 1, note });

let testbed, store;
beforeAll(async () => {
  testbed = await startTestbed([kitchen]);
  store = testbed.as('store', 'deli');
  await testbed
    .as('operator', 'admin')
    .put('/api/stores/deli', { name: 'Deli', address: '1 Market Square', deliveryFee: 0, open: true });
  await store.put('/api/stores/deli/menu', { items: [{ id: 'rice', name: 'Rice', price: 9000 }] });
});
afterAll(() => testbed.stop());

async function ticket(consumerId, lines, note = null) {
  const orderId = randomUUID();
  await testbed.command(commands.CreateTicket, { orderId, storeId: 'deli', consumerId, lines, deliveryFee: 0, note });
  await testbed.command(commands.ConfirmTicket, { orderId });
  return orderId;
}

async function revise(orderId, lines) {
  await testbed.command(commands.LockTicket, { orderId, revision: 1, lines });
  await testbed.command(commands.ReviseTicket, { orderId, revision: 1, lines });
}

const notesOn = async (orderId) => (await store.get(`/api/tickets/${orderId}`)).lines.map(({ note }) => note);

test('each line keeps its own note through a revision and the steps after it', async () => {
  const lines = [rice('No egg'), rice(), rice('Extra hot')];
  const orderId = await ticket('ann', lines);
  expect(await notesOn(orderId)).toEqual(['No egg', undefined, 'Extra hot']);
  await revise(orderId, [...lines.slice(1), rice('Mild')]);
  await store.post(`/api/tickets/${orderId}/accept`, { readyInMinutes: 5 });
  expect(await notesOn(orderId)).toEqual([undefined, 'Extra hot', 'Mild']);
});

test("erasure removes a customer's notes, and no later ticket or revision brings one back", async () => {
  const lines = [rice('Secret')];
  const [, revised] = [await ticket('bob', lines), await ticket('bob', lines, 'Secret')];
  const others = await ticket('cem', [rice('No egg')]);
  await testbed.deliver(consumerEvents.ConsumerErased, { consumerId: 'bob' });
  await revise(revised, [...lines, rice('Secret too')]);
  await ticket('bob', lines, 'Secret');

  const rows = await testbed.replica('kitchen').db.all`select * from tickets where consumer_id = 'bob'`;
  expect(rows).toHaveLength(3);
  expect(JSON.stringify(rows)).not.toContain('Secret');
  expect([await notesOn(revised), await notesOn(others)]).toEqual([[undefined, undefined], ['No egg']]);
});
