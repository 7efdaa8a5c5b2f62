import { randomUUID } from 'node:crypto';
import { kitchenCommands, kitchenEvents } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';

let testbed;
beforeEach(async () => (testbed = await startTestbed([kitchen])));
afterEach(() => testbed.stop());

test('a ticket that the store leaves for ten minutes is cancelled', async () => {
  // Given a ticket that the store has been offered
  const store = testbed.as('store', 'deli');
  await testbed
    .as('operator', 'admin')
    .put('/api/stores/deli', { name: 'Deli', address: '1 Market Square', deliveryFee: 0, open: true });
  await store.put('/api/stores/deli/menu', { items: [{ id: 'rice', name: 'Rice', price: 9000 }] });
  const orderId = randomUUID();
  const lines = [{ itemId: 'rice', name: 'Rice', price: 9000, quantity: 1 }];
  const order = { orderId, storeId: 'deli', consumerId: 'ann', lines, deliveryFee: 0, note: null };
  await testbed.command(kitchenCommands.CreateTicket, order);
  await testbed.command(kitchenCommands.ConfirmTicket, { orderId });

  // When nine minutes pass, then it still waits
  await testbed.clock.advance('9m');
  expect(await testbed.published(kitchenEvents.TicketCanceled)).toEqual([]);

  // When the tenth passes, then it is cancelled
  await testbed.clock.advance('1m');
  expect(await testbed.published(kitchenEvents.TicketCanceled)).toMatchObject([{ orderId, cause: 'accept_timeout' }]);
  expect(await store.get(`/api/tickets/${orderId}`)).toMatchObject({ state: 'CANCELED' });
});
