import { kitchenEvents } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';

const [MENU, CSV] = ['/api/stores/deli/menu', '/api/stores/deli/menu.csv'];
const rice = { id: 'a1', name: '비빔밥', price: 9000, allergens: [], optionGroups: ['size'] };
const size = { id: 'size', name: 'Size', min: 1, max: 1, options: [{ id: 's', name: 'S', price: 0, soldOut: true }] };

let testbed, store;
beforeAll(async () => {
  testbed = await startTestbed([kitchen]);
  store = testbed.as('store', 'deli');
  await testbed
    .as('operator', 'admin')
    .put('/api/stores/deli', { name: 'Deli', address: '1 Market Square', deliveryFee: 0, open: true });
});
beforeEach(() => store.put(MENU, { items: [rice], optionGroups: [size] }));
afterAll(() => testbed.stop());

const send = (path, file, headers, client = store) =>
  client.send('PUT', path, file, { 'content-type': 'text/csv', ...headers });

async function current() {
  const { body, headers } = await store.send('GET', MENU);
  return { body, etag: headers.get('etag') };
}

test('anyone can export a menu, and importing the file gives that menu again', async () => {
  const before = await current();
  const response = await fetch(testbed.replica('kitchen').url + CSV);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'text/csv; charset=utf-8',
    etag: before.etag,
  });
  const file = Buffer.from(await response.arrayBuffer()).toString();
  expect(file).toMatch(/^\ufefftype,/);
  await store.put(MENU, { items: [] });
  const { status, body, headers } = await send(CSV, file);
  expect([status, body]).toEqual([200, before.body]);
  expect(await current()).toEqual({ body, etag: headers.get('etag') });
});

test('a dry run answers as the import does and saves nothing, and its ETag guards the import', async () => {
  const file = 'Name;Price\r\n비빔밥;₩9,500\r\nTea;2,000\r\n';
  const before = await current();
  await testbed.idle();
  const announced = await testbed.published(kitchenEvents.MenuChanged);
  const dry = await send(`${CSV}?dryRun=true`, file);
  expect(dry.body.items).toEqual([
    { ...rice, price: 9500, offSale: true },
    { id: 'tea', name: 'Tea', price: 2000 },
  ]);
  expect(await current()).toEqual(before);

  const ifMatch = { 'if-match': dry.headers.get('etag') };
  expect((await send(`${CSV}?dryRun=false`, file, ifMatch)).body).toEqual(dry.body);
  for (const path of [CSV, `${CSV}?dryRun=true`]) expect((await send(path, file, ifMatch)).status).toBe(412);
  await testbed.idle();
  expect((await testbed.published(kitchenEvents.MenuChanged)).slice(announced.length)).toMatchObject([
    { items: [{ price: 9500 }, { price: 2000 }], last: true },
  ]);
});

test('a file that is refused changes nothing', async () => {
  const before = await current();
  const good = 'name,price\nTea,2000';
  for (const path of [CSV, `${CSV}?dryRun=true`]) {
    expect(await send(path, `${good}\nRice,12.5`)).toMatchObject({
      status: 422,
      body: { code: 'invalid_csv', errors: [{ row: 3, field: 'price', message: expect.stringContaining('decimals') }] },
    });
    expect((await send(path, undefined)).status).toBe(422);
    expect((await send(path, good.padEnd(2 * 1024 * 1024 + 1))).status).toBe(413);
    expect((await send(path, good, {}, testbed.as('store', 'other'))).status).toBe(403);
    expect((await send(path.replace('deli', 'none'), good, {}, testbed.as('operator'))).status).toBe(404);
  }
  for (const query of ['dryrun=true', 'dryRun=yes', 'dryRun'])
    expect((await send(`${CSV}?${query}`, good)).status).toBe(400);
  expect(await current()).toEqual(before);
});
