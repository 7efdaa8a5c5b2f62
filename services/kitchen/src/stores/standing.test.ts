import { kitchenEvents } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import kitchen from '../index.ts';

const profile = { name: 'Deli', address: '1 Market Square', deliveryFee: 0, open: true };

let testbed, operator, customer;
beforeAll(async () => {
  testbed = await startTestbed([kitchen]);
  [operator, customer] = [testbed.as('operator'), testbed.as('customer')];
});
afterAll(() => testbed.stop());

const register = (id, changes) => testbed.as('store', id).put(`/api/stores/${id}`, { ...profile, ...changes });
const setStanding = (id, standing) => operator.put(`/api/stores/${id}/standing`, { standing });
const listed = async (caller, query) => (await caller.get(`/api/stores?${query}`)).items.map(({ id }) => id);
const statusesOf = (caller, id) =>
  Promise.all(
    ['', '/menu', '/menu.csv'].map(async (part) => (await caller.send('GET', `/api/stores/${id}${part}`)).status),
  );

test('a store that registers itself is hidden until it is approved, even if it is suspended first', async () => {
  expect(await register('new', { standing: 'active' })).toMatchObject({ standing: 'pending', openNow: false });
  expect(await statusesOf(testbed.as('store', 'new'), 'new')).toEqual([200, 200, 200]);
  expect(await statusesOf(customer, 'new')).toEqual([404, 404, 404]);
  expect([await listed(customer, 'search=new'), await listed(operator, 'standing=pending')]).toEqual([[], ['new']]);
  expect((await customer.send('GET', '/api/stores?standing=pending')).status).toBe(403);

  await setStanding('new', 'suspended');
  expect(await statusesOf(customer, 'new')).toEqual([404, 404, 404]);
  await setStanding('new', 'active');
  expect([await statusesOf(customer, 'new'), await listed(customer, 'search=new')]).toEqual([[200, 200, 200], ['new']]);
});

test('a suspended store leaves the list, is announced as closed, and keeps its own switch', async () => {
  await operator.put('/api/stores/old', profile);
  await setStanding('old', 'suspended');
  await register('old');
  expect(await listed(customer, 'search=old')).toEqual([]);
  expect(await customer.get('/api/stores/old')).toMatchObject({ standing: 'suspended', open: true, openNow: false });
  await setStanding('old', 'active');
  await testbed.idle();
  const announced = (await testbed.published(kitchenEvents.StoreChanged)).filter(({ storeId }) => storeId === 'old');
  expect(announced.map(({ open }) => open)).toEqual([true, false, false, true]);
});

test('a search is for a part of the name or the ID, in any case, and knows no wildcards', async () => {
  await operator.put('/api/stores/half-price', { ...profile, name: '50% Off Bagels & Café' });
  for (const text of ['BAGEL', 'Half', '%', 'CAFÉ'])
    expect(await listed(customer, `search=${encodeURIComponent(text)}`)).toEqual(['half-price']);
});

test("only a store's owners read its e-mail address, and no message has it", async () => {
  const email = 'books@deli.example';
  await operator.put('/api/stores/private', { ...profile, email });
  await operator.put('/api/stores/private/members/cook', { role: 'staff' });
  expect(await register('private')).toMatchObject({ email });
  const cook = testbed.as('store', 'cook');
  await testbed.idle();
  const seen = await Promise.all([
    customer.get('/api/stores/private'),
    customer.get('/api/stores'),
    cook.get('/api/stores/private'),
    cook.put('/api/stores/private/open', { open: false }),
    testbed.published(kitchenEvents.StoreChanged),
  ]);
  expect(JSON.stringify(seen)).not.toContain(email);
});

test('a PUT that may only register leaves a store that exists as it is', async () => {
  const create = (name) => operator.send('PUT', '/api/stores/once', { ...profile, name }, { 'if-none-match': '*' });
  expect((await create('First')).status).toBe(200);
  expect((await create('Second')).body).toMatchObject({ status: 412, code: 'already_exists' });
  expect(await operator.get('/api/stores/once')).toMatchObject({ name: 'First' });
});
