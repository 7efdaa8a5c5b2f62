import { allOrders, orderEvents } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import { orderFacts } from '../../../../test/support/settlement-facts.ts';
import backoffice from '../index.ts';
import { fillConsumers } from '../read-model/fill-consumers.ts';

const idOf = (code) => `00000000-0000-7000-8000-000000${code}`;
const ORDERS = [
  ['0000a1', 'cafe', 'ann', 'APPROVED'],
  ['0000b2', 'deli', 'bo', 'APPROVED'],
  ['0000c3', 'cafe', 'bo', 'CANCELED'],
].map(([code, storeId, consumerId, state]) => orderFacts({ orderId: idOf(code), storeId, consumerId, state }));

let testbed;
beforeAll(async () => {
  testbed = await startTestbed([backoffice]);
  await testbed.replica('backoffice').db.run`
    insert into stores (id, version, name, open) values ('cafe', 1, 'Café 100%', true), ('deli', 1, 'Corner', true)`;
  for (const order of ORDERS) await testbed.deliver(orderEvents.OrderPlaced, order);
});
afterAll(() => testbed.stop());

async function found(query) {
  const path = `/api/backoffice/orders?sort=placedAt&${new URLSearchParams(query).toString()}`;
  return (await testbed.as('operator').get(path)).items.map(({ orderId }) => orderId.slice(-2));
}

test.each([
  [{ search: '0000a1' }, ['a1']],
  [{ search: ' #0000B2 ' }, ['b2']],
  [{ search: idOf('0000C3') }, ['c3']],
  [{ search: 'bo' }, ['b2', 'c3']],
  [{ search: 'CAFÉ' }, ['a1', 'c3']],
  [{ search: 'deli' }, ['b2']],
  [{ search: '%' }, ['a1', 'c3']],
  [{ search: `_"'{\\` }, []],
  [{ search: 'Corner', searchConsumers: 'ann nobody' }, ['a1', 'b2']],
  [{ search: 'bo', state: 'CANCELED' }, ['c3']],
  [{ search: 'café', consumerId: 'ann' }, ['a1']],
])('%j finds %j', async (query, codes) => expect(await found(query)).toEqual(codes));

test('rows without a consumer get theirs, past an order that its owner has lost', async () => {
  const { db, service } = testbed.replica('backoffice');
  testbed.answer(allOrders, ({ after }) => {
    const items = ORDERS.slice(1)
      .filter(({ orderId }) => orderId.replaceAll('-', '') > (after ?? ''))
      .slice(0, 1);
    return { items, next: items[0]?.orderId ?? null, rows: items.length, total: 2 };
  });
  await db.run`update orders set consumer_id = null`;
  while (await fillConsumers.run(service, new AbortController().signal));
  expect(await found({ consumerId: 'bo' })).toEqual(['b2', 'c3']);
  expect(await db.all`select from orders where consumer_id is null`).toEqual([]);
});
