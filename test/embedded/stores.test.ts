import { openShop } from '../support/shop.ts';
import { operator, unique, url } from '../support/stack.ts';

test('anyone reads a store and its menu, and sees nothing more', async () => {
  const { store, profile, items } = await openShop();
  const read = async (path) => (await fetch(`${url}/api/stores/${store.id}${path}`)).json();
  const unset = { hours: [], closedDates: [], minimumOrder: 0, zones: [], pickup: false, phone: null };
  expect([await read(''), await read('/menu')]).toEqual([
    { id: store.id, ...profile, ...unset, standing: 'active', openNow: true, closedReason: null },
    { items },
  ]);
});

describe.each([
  ['profile', '', (shop, n) => ({ ...shop.profile, deliveryFee: n })],
  ['menu', '/menu', (_, n) => ({ items: [{ id: 'rice', name: 'Rice', price: n }] })],
])("a store's %s", (_, part, edition) => {
  async function open() {
    const shop = await openShop();
    const path = `/api/stores/${shop.store.id}${part}`;
    const put = (n, tag) => shop.store.send('PUT', path, edition(shop, n), { 'if-match': tag });
    const tagNow = async () => (await shop.store.send('GET', path)).headers.get('etag');
    return { shop, path, put, tagNow };
  }

  test('takes one of several writes that were made from the same version', async () => {
    const { shop, path, put, tagNow } = await open();
    const tag = await tagNow();
    const answers = await Promise.all([1, 2, 3, 4].map((n) => put(n, tag)));
    expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 412, 412, 412]);
    const saved = answers.find(({ status }) => status === 200);
    expect([await shop.store.get(path), await tagNow()]).toEqual([saved.body, saved.headers.get('etag')]);
  });

  test('matches a list, a weakened tag and *, and nothing else', async () => {
    const { put, tagNow } = await open();
    for (const header of [(tag) => `"other", ${tag}`, (tag) => `W/${tag}`, () => '*']) {
      expect((await put(1, header(await tagNow()))).status).toBe(200);
    }
    expect((await put(1, '"other"')).body).toMatchObject({ status: 412, code: 'precondition_failed' });
  });
});

test('a change of the menu leaves the tag of the profile, and a store that does not exist matches none', async () => {
  const { store, profile } = await openShop();
  const path = `/api/stores/${store.id}`;
  const { headers } = await store.send('GET', path);
  await store.put(`${path}/menu`, { items: [] });
  expect((await store.send('PUT', path, profile, { 'if-match': headers.get('etag') })).status).toBe(200);
  expect((await operator.send('PUT', `/api/stores/${unique('new')}`, profile, { 'if-match': '*' })).status).toBe(412);
});
