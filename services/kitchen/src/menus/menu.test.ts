import { kitchenEvents } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';

const MENU = '/api/stores/deli/menu';
const small = { id: 's', name: 'Small', price: 0, allergens: null };
const large = { id: 'l', name: 'Large', price: 2000, allergens: ['milk'] };
const size = { id: 'size', name: 'Size', min: 1, max: 1, options: [small, large] };
const tea = { id: 'tea', name: 'Tea', price: 2000, allergens: [] };
const rice = {
  id: 'rice',
  name: 'Rice',
  price: 9000,
  category: 'Mains',
  description: 'With an egg',
  imageUrl: 'https://example.com/rice.png',
  taxBp: 1000,
  optionGroups: ['size'],
};
const menu = { items: [tea, rice], optionGroups: [size] };

let testbed, store;
beforeAll(async () => {
  testbed = await startTestbed([kitchen]);
  store = testbed.as('store', 'deli');
  await testbed
    .as('operator', 'admin')
    .put('/api/stores/deli', { name: 'Deli', address: '1 Market Square', deliveryFee: 0, open: true });
});
beforeEach(() => store.put(MENU, menu));
afterAll(() => testbed.stop());

const mark = (what, soldOut) => store.patch(`${MENU}/${what}`, { soldOut });
const offSale = async () => (await store.get(MENU)).items.filter((it) => it.offSale).map((it) => it.id);

/** The parts of the newest version. */
async function announced() {
  await testbed.idle();
  const parts = await testbed.published(kitchenEvents.MenuChanged);
  return parts.filter(({ version }) => version === parts.at(-1).version);
}

test('anyone reads the menu as it was sent, and what the next one leaves out is gone', async () => {
  expect(await (await fetch(testbed.replica('kitchen').url + MENU)).json()).toEqual(menu);
  const plain = { items: [{ id: 'rice', name: 'Rice', price: 1 }] };
  expect([await store.put(MENU, plain), await store.get(MENU)]).toEqual([plain, plain]);
});

const withGroup = (changes) => ({ ...menu, optionGroups: [{ ...size, ...changes }] });
const withRice = (changes) => ({ ...menu, items: [{ ...rice, ...changes }] });
const many = (length, make) => Array.from({ length }, (_, n) => make(n));

test.each([
  ['items.1.id', { ...menu, items: [tea, tea] }],
  ['items.0.optionGroups.0', withRice({ optionGroups: ['sauce'] })],
  ['items.0.optionGroups.1', withRice({ optionGroups: ['size', 'size'] })],
  ['items.0.imageUrl', withRice({ imageUrl: 'http://example.com/rice.png' })],
  ['items.0.imageUrl', withRice({ imageUrl: '//example.com/rice.png' })],
  ['items.0.taxBp', withRice({ taxBp: 10_001 })],
  ['items.0.soldout', withRice({ soldout: true })],
  ['optionGroups.0.min', withGroup({ min: 2 })],
  ['optionGroups.0.min', withGroup({ min: 3, max: 3 })],
  ['optionGroups.0.options', withGroup({ options: many(201, (n) => ({ ...small, id: `o${n}` })) })],
  ['optionGroups.0.options.0.price', withGroup({ options: [{ ...small, price: -1 }] })],
  ['optionGroups.1.options.0.id', { ...menu, optionGroups: [size, { ...size, id: 'cup', options: [small] }] }],
])('a menu with a wrong %s is refused', async (field, sent) => {
  expect(await store.send('PUT', MENU, sent)).toMatchObject({ status: 400, body: { errors: [{ field }] } });
  expect(await store.get(MENU)).toEqual(menu);
});

test('a menu past the limit is refused, and so is a flood of empty entries within it', async () => {
  const items = many(1100, (n) => ({ ...tea, id: `i${n}`, description: 'x'.repeat(2000) }));
  expect((await store.send('PUT', MENU, { items })).status).toBe(413);
  const flood = await store.send('PUT', MENU, `{"items":[${'{},'.repeat(600_000)}{}]}`);
  expect(flood).toMatchObject({ status: 400, body: { errors: [{ field: 'items' }] } });
  const nested = { items: [], optionGroups: many(3000, () => ({ options: many(200, () => ({})) })) };
  expect((await store.send('PUT', MENU, nested)).body.errors).toMatchObject([{ field: 'optionGroups' }]);
});

test("a dish's switch changes that dish alone, and announces the whole menu", async () => {
  expect(await mark('items/tea', true)).toEqual({ id: 'tea', soldOut: true });
  expect(await store.get(MENU)).toEqual({ ...menu, items: [{ ...tea, soldOut: true, offSale: true }, rice] });
  expect(await announced()).toMatchObject([{ items: [{ id: 'tea', soldOut: true }, { id: 'rice' }], last: true }]);
  await mark('items/tea', false);
  expect(await offSale()).toEqual([]);
});

test('a dish is off sale while a group that it requires is wholly sold out', async () => {
  await mark('options/l', true);
  expect((await store.get(MENU)).optionGroups).toEqual([{ ...size, options: [small, { ...large, soldOut: true }] }]);
  expect(await announced()).toMatchObject([
    { optionGroups: [{ options: [{ id: 's' }, { id: 'l', soldOut: true }] }], last: true },
  ]);
  expect(await offSale()).toEqual([]);
  await mark('options/s', true);
  expect(await offSale()).toEqual(['rice']);
  await mark('options/l', false);
  expect(await offSale()).toEqual([]);
});

test("a switch needs its own kind of ID, and the menu's own store", async () => {
  const statusOf = async (client, what) => (await client.send('PATCH', `${MENU}/${what}`, { soldOut: true })).status;
  for (const what of ['items/s', 'options/tea', 'options/size']) expect(await statusOf(store, what)).toBe(404);
  for (const what of ['items/tea', 'options/s']) expect(await statusOf(testbed.as('store', 'other'), what)).toBe(403);
  expect(await store.get(MENU)).toEqual(menu);
});

test('what a GET gives can be PUT back once with its ETag, and never over a switch made since', async () => {
  const putBack = ({ body, headers }) => store.send('PUT', MENU, body, { 'if-match': headers.get('etag') });
  for (const what of ['items/tea', 'options/s']) {
    const stale = await store.send('GET', MENU);
    await mark(what, true);
    expect((await putBack(stale)).status).toBe(412);
  }
  const read = await store.send('GET', MENU);
  const saved = await putBack(read);
  expect([saved.status, saved.body]).toEqual([200, read.body]);
  expect([(await putBack(read)).status, (await putBack(saved)).status]).toEqual([412, 200]);
});

test.each([
  ['four bytes', '🍕'],
  ['six bytes in JSON', '\u0001'],
])('the longest names and the largest groups fit in messages, in characters of %s', async (_, character) => {
  const entry = (id) => ({ id: '🍕'.repeat(120) + id, name: character.repeat(200 / character.length) });
  const optionGroups = many(3, (g) => ({
    ...entry(`g${g}`),
    min: 0,
    max: 200,
    options: many(200, (n) => ({ ...entry(`${g}-${n}`), price: 1_000_000_000 })),
  }));
  const items = many(280, (n) => ({ ...entry(n), price: n, optionGroups: optionGroups.map((it) => it.id) }));
  await store.put(MENU, { items: items.map((it) => ({ ...it, description: 'In no message' })), optionGroups });
  const parts = await announced();
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.map((it) => it.last)).toEqual(parts.map((it) => it === parts.at(-1)));
  expect(parts.flatMap((it) => [...it.optionGroups, ...it.items])).toEqual([...optionGroups, ...items]);
  expect(Math.max(...parts.map((it) => Buffer.byteLength(JSON.stringify(it))))).toBeLessThan(700_000);
});

test('an emptied menu is announced too', async () => {
  await store.put(MENU, { items: [] });
  expect(await announced()).toMatchObject([{ items: [], optionGroups: [], last: true }]);
});
