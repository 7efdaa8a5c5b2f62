import { startTestbed } from '@tiffin/testing';
import pg from 'pg';
import kitchen from '../index.ts';

let testbed;
beforeAll(async () => (testbed = await startTestbed([kitchen])));
afterAll(() => testbed.stop());

async function ownerOf(id) {
  await testbed
    .as('operator')
    .put(`/api/stores/${id}`, { name: id.toUpperCase(), address: '1 Market Square', deliveryFee: 0, open: true });
  return testbed.as('store', id);
}

test('one person has a role in each of several stores, and may leave one', async () => {
  const [deli, cafe] = await Promise.all([ownerOf('deli'), ownerOf('cafe')]);
  const cook = testbed.as('store', 'cook');
  await deli.put('/api/stores/deli/members/cook', { role: 'staff' });
  await cafe.put('/api/stores/cafe/members/cook', { role: 'owner' });
  expect((await cook.get('/api/memberships')).items).toEqual([
    { storeId: 'deli', name: 'DELI', standing: 'active', role: 'staff' },
    { storeId: 'cafe', name: 'CAFE', standing: 'active', role: 'owner' },
  ]);
  expect((await cook.send('PUT', '/api/stores/deli/members/cook', { role: 'owner' })).status).toBe(403);
  expect((await cook.get('/api/stores/cafe/members')).items).toEqual([
    { subject: 'cafe', role: 'owner' },
    { subject: 'cook', role: 'owner' },
  ]);

  await cafe.put('/api/stores/cafe/members/cook', { role: 'staff' });
  expect((await cook.send('GET', '/api/stores/cafe/members')).status).toBe(403);
  await cook.delete('/api/stores/deli/members/cook');
  expect((await cook.send('GET', '/api/tickets?storeId=deli')).status).toBe(403);
});

test('a customer with the subject of a member is no member', async () => {
  await (await ownerOf('bar')).put('/api/stores/bar/members/twin', { role: 'owner' });
  expect((await testbed.as('customer', 'twin').get('/api/stores/bar')).email).toBeUndefined();
});

test('the subject whose ID a store has stays its owner', async () => {
  const owner = await ownerOf('diner');
  const path = '/api/stores/diner/members/diner';
  const refused = { status: 409, body: { code: 'permanent_owner' } };
  expect(await owner.send('PUT', path, { role: 'staff' })).toMatchObject(refused);
  expect(await testbed.as('operator').send('DELETE', path)).toMatchObject(refused);
  await owner.put(path, { role: 'owner' });
  expect((await owner.get('/api/memberships')).items).toHaveLength(1);
});

test("a key's secret is shown once and stored nowhere, and a repeat makes no second key", async () => {
  const owner = await ownerOf('grill');
  const make = () => owner.post('/api/stores/grill/keys', { name: 'Till' }, { 'idempotency-key': 'once' });
  const { secret, ...key } = await make();
  expect(key).toMatchObject({ name: 'Till', lastFour: secret.slice(-4), createdBy: 'grill' });
  expect(await make()).toEqual({ ...key, secret: null });
  expect((await owner.get('/api/stores/grill/keys')).items).toEqual([key]);

  const client = new pg.Client(testbed.connectionOf('kitchen'));
  await client.connect();
  const everything = 'select to_json(api_keys) as key, result from api_keys, kit.idempotency_keys';
  const { rows: stored } = await client.query(everything).finally(() => client.end());
  expect(stored).toMatchObject([{ key: { id: key.id }, result: { value: key.id } }]);
  expect(JSON.stringify(stored)).not.toContain(secret.slice(-20));
});

test("a store has at most 20 keys, and cannot revoke another store's", async () => {
  const [owner, rival] = await Promise.all([ownerOf('busy'), ownerOf('rival')]);
  const answers = await Promise.all(Array.from({ length: 21 }, () => owner.send('POST', '/api/stores/busy/keys')));
  expect(answers.filter(({ status }) => status !== 201)).toMatchObject([{ body: { code: 'too_many_keys' } }]);
  const [{ id }] = (await owner.get('/api/stores/busy/keys')).items;
  expect((await rival.send('DELETE', `/api/stores/rival/keys/${id}`)).status).toBe(404);
  expect((await owner.get('/api/stores/busy/keys')).items).toHaveLength(20);
});
