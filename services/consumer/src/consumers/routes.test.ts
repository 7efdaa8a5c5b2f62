import { startTestbed } from '@tiffin/testing';
import consumer from '../index.ts';

let testbed, operator;
beforeAll(async () => {
  testbed = await startTestbed([consumer]);
  operator = testbed.as('operator');
  await operator.put('/api/consumers/c1', { name: 'Émile 김', email: 'first@example.com' });
  await operator.put('/api/consumers/c2', { name: String.raw`100% [a-z]\ O'Neil_😀`, canOrder: false });
  await operator.put('/api/consumers/c3', { name: 'Émile Gone' });
  await operator.send('DELETE', '/api/consumers/c3');
});
afterAll(() => testbed.stop());

const list = (query) => operator.get(`/api/consumers?${new URLSearchParams(query).toString()}`);
const found = async (query) => (await list(query)).items.map(({ id }) => id);

test.each([
  ['éMILE', ['c1']],
  ['김', ['c1']],
  ['FIRST@', ['c1']],
  ['C2', ['c2']],
  ...['%', '_', '\\', '[a-z]', "o'n", '😀'].map((text): [string, string[]] => [text, ['c2']]),
  ...['.*', '(', 'ß', 'gone', 'c3'].map((text): [string, string[]] => [text, []]),
])('a search for %s finds %j', async (search, ids) => expect(await found({ search })).toEqual(ids));

test('the list is paged and filtered, has no erased consumer, and is for operators', async () => {
  const { next } = await list({ limit: 1 });
  expect(await list({ limit: 1, cursor: next })).toMatchObject({ items: [{ id: 'c2' }], next: null });
  expect([await found({ canOrder: true }), await found({ canOrder: false })]).toEqual([['c1'], ['c2']]);
  expect((await testbed.as('customer', 'c1').send('GET', '/api/consumers')).status).toBe(403);
});

test('creating a consumer overwrites none, and brings none back', async () => {
  const create = (id) => operator.send('PUT', `/api/consumers/${id}`, { name: 'Other' }, { 'if-none-match': '*' });
  expect([(await create('c1')).body.code, (await create('c3')).body.code]).toEqual(['already_exists', 'erased']);
  expect(await found({ search: 'Other' })).toEqual([]);
});
