import { randomUUID } from 'node:crypto';
import { kitchenCommands as commands, kitchenEvents as events } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import { eventually } from '../../../../test/support/eventually.ts';
import kitchen from '../index.ts';

let testbed, store;
beforeAll(async () => (testbed = await startTestbed([kitchen])));
beforeEach(async () => {
  store = testbed.as('store', randomUUID());
  const profile = { name: 'Deli', address: '1 Market Square', deliveryFee: 0, open: true, pickup: true };
  await testbed.as('operator', 'admin').put(`/api/stores/${store.id}`, profile);
  await store.put(`/api/stores/${store.id}/menu`, { items: [{ id: 'rice', name: 'Rice', price: 9000 }] });
});
afterAll(() => testbed.stop());

const press = async (orderId, step, body) => (await store.send('POST', `/api/tickets/${orderId}/${step}`, body)).body;

async function ticket(pickup, steps = ['start', 'ready']) {
  const orderId = randomUUID();
  const lines = [{ itemId: 'rice', name: 'Rice', price: 9000, quantity: 1 }];
  const order = { orderId, storeId: store.id, consumerId: 'ann', lines, deliveryFee: 0, note: null, pickup };
  await testbed.command(commands.CreateTicket, order);
  await testbed.command(commands.ConfirmTicket, { orderId });
  await press(orderId, 'accept', { readyInMinutes: 0 });
  for (const step of steps) await press(orderId, step);
  return orderId;
}

async function announced(type, orderId) {
  await testbed.idle();
  return (await testbed.published(type)).filter((it) => it.orderId === orderId);
}

/** The tickets that a tablet has been sent so far. */
async function openTablet() {
  const headers = { authorization: `Bearer ${await store.token}` };
  const { body } = await fetch(`${testbed.replica('kitchen').url}/api/tickets/stream`, { headers });
  let text = '';
  body.pipeTo(new WritableStream({ write: (chunk) => void (text += Buffer.from(chunk).toString()) })).catch(() => {});
  return () => [...text.matchAll(/^data: (.*)\n/gm)].map(([, json]) => JSON.parse(json));
}

test('a pickup order asks for no rider, and is handed over once, when it is ready', async () => {
  const orderId = await ticket(true, ['start']);
  expect(await press(orderId, 'hand-over')).toMatchObject({ code: 'wrong_state' });
  await press(orderId, 'ready');
  const { handedOverAt, ...rest } = await press(orderId, 'hand-over');
  expect(rest).toMatchObject({ state: 'READY', fulfilment: 'pickup' });
  expect(await press(orderId, 'hand-over')).toMatchObject({ code: 'already_handed_over' });
  expect(await announced(events.TicketHandedOver, orderId)).toMatchObject([{ version: 5, at: handedOverAt }]);
  for (const type of [events.TicketAccepted, events.TicketReady])
    expect(await announced(type, orderId)).toMatchObject([{ pickup: true }]);
});

test("a delivery, a cancelled order and another store's order are not handed over", async () => {
  const [delivery, canceled] = [await ticket(), await ticket(true)];
  expect(await press(delivery, 'hand-over')).toMatchObject({ code: 'not_a_pickup' });
  expect((await announced(events.TicketReady, delivery))[0]).not.toHaveProperty('pickup');
  expect((await testbed.as('store', 'other').send('POST', `/api/tickets/${canceled}/hand-over`)).status).toBe(404);
  await testbed.command(commands.CancelTicket, { orderId: canceled, by: 'store' });
  expect(await press(canceled, 'hand-over')).toMatchObject({ code: 'wrong_state' });
});

test('a tablet is sent a pickup order however long it waits, and then its hand-over', async () => {
  const [waiting, collected] = [await ticket(true), await ticket(true), await ticket()];
  await press(collected, 'hand-over');
  await testbed.clock.advance('4h');
  const sent = await openTablet();
  await press(waiting, 'hand-over');
  await eventually(() =>
    expect(sent()).toMatchObject([
      { orderId: waiting, fulfilment: 'pickup', handedOverAt: null },
      { orderId: waiting, handedOverAt: expect.any(String) },
    ]),
  );
});
