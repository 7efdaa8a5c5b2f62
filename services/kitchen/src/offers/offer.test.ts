import { randomUUID } from 'node:crypto';
import { NO_RULES, kitchenCommands as commands } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';

const large = { id: 'l', name: 'Large', price: 2000 };
const size = { id: 'size', name: 'Size', min: 1, max: 1, options: [{ id: 's', name: 'Small', price: 0 }, large] };
const rice = { id: 'rice', name: 'Rice', price: 9000, optionGroups: ['size'] };
const zones = [{ postcodes: ['04'], deliveryFee: 700 }];
const profile = { name: 'Deli', address: '1 Market Square', deliveryFee: 500, open: true, ...NO_RULES, zones };
const line = { itemId: 'rice', name: 'Rice', price: 11_000, options: [large], quantity: 2 };
const pickup = { pickup: true, deliveryFee: 0, postcodePrefix: undefined };
const day = (offset) => new Date(Date.now() + offset * 86_400_000);

let testbed;
beforeAll(async () => (testbed = await startTestbed([kitchen])));
afterAll(() => testbed.stop());

async function setUp(changes = {}) {
  const store = testbed.as('store', 'deli');
  await testbed.as('operator', 'admin').put('/api/stores/deli', { ...profile, ...changes.store });
  const menu = { items: [{ ...rice, ...changes.item }], optionGroups: [{ ...size, ...changes.group }] };
  await store.put('/api/stores/deli/menu', menu);
}

function create(orderId, changes) {
  const order = { storeId: 'deli', consumerId: 'ann', lines: [line], deliveryFee: 700, postcodePrefix: '04' };
  return testbed.command(commands.CreateTicket, { orderId, note: null, ...order, ...changes });
}

const inThreeDays = { day: day(3).toUTCString().slice(0, 3).toLowerCase(), from: '12:00', to: '13:00' };
const theseDays = [-1, 0, 1, 2].map((offset) => day(offset).toISOString().slice(0, 10));

test.each([
  ['nothing has changed', {}, undefined],
  ['the store is switched off', { store: { open: false } }, 'store_closed'],
  ['its hours are others', { store: { hours: [inThreeDays] } }, 'store_closed'],
  ['it is closed today', { store: { closedDates: theseDays } }, 'store_closed'],
  ['the food just meets the minimum', { store: { minimumOrder: 22_000 } }, undefined],
  ['only the fee would meet it', { store: { minimumOrder: 22_001 } }, 'below_minimum_order'],
  ['the zone is gone', { store: { zones: [{ postcodes: ['05'], deliveryFee: 700 }] } }, 'outside_delivery_area'],
  ["the zone's fee is another", { store: { zones: [{ postcodes: ['04'], deliveryFee: 800 }] } }, 'price_changed'],
  ['pickup is offered', { store: { pickup: true }, order: pickup }, undefined],
  ['pickup is not', { order: pickup }, 'pickup_unavailable'],
  ['the dish is sold out', { item: { soldOut: true } }, 'item_unavailable'],
  ['the option is sold out', { group: { min: 0, options: [{ ...large, soldOut: true }] } }, 'item_unavailable'],
  ['the option is gone', { item: { optionGroups: [] } }, 'item_unavailable'],
  ['the group needs more options', { group: { min: 2, max: 2 } }, 'item_unavailable'],
  ["the option's price is another", { group: { options: [{ ...large, price: 2500 }] } }, 'price_changed'],
])('the kitchen checks an order again: %s', async (_, changes, refusal) => {
  await setUp(changes);
  expect(await create(randomUUID(), changes.order)).toEqual({ refusal });
});

test.each([
  ['fewer of a dish that has sold out', { soldOut: true }, [{ ...line, quantity: 1 }], undefined],
  ['more of it', { soldOut: true }, [{ ...line, quantity: 3 }], 'item_unavailable'],
  ['more at the old price', { price: 10_000 }, [{ ...line, quantity: 3 }], 'price_changed'],
  ["more on a line at today's price", { price: 10_000 }, [line, { ...line, price: 12_000 }], undefined],
])('the kitchen checks the units that a revision adds: %s', async (_, item, lines, refusal) => {
  const orderId = randomUUID();
  await setUp();
  await create(orderId);
  await testbed.command(commands.ConfirmTicket, { orderId });
  await setUp({ item });
  expect(await testbed.command(commands.LockTicket, { orderId, revision: 1, lines })).toEqual({ refusal });
});
