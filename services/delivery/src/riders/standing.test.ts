import { randomUUID } from 'node:crypto';
import { startTestbed } from '@tiffin/testing';
import { changeDelivery } from '../deliveries/change-delivery.ts';
import { loadDelivery } from '../deliveries/delivery-table.ts';
import { newDelivery } from '../deliveries/delivery.ts';
import { confirmMatch } from '../dispatch/dispatch.ts';
import delivery from '../index.ts';
import { riders } from './rider-table.ts';

let testbed, operator;
beforeAll(async () => {
  testbed = await startTestbed([delivery]);
  operator = testbed.as('operator');
});
afterAll(() => testbed.stop());

const set = (id, standing, headers?) => operator.send('PUT', `/api/riders/${id}/standing`, { standing }, headers);
const listed = async (query) => (await operator.get(`/api/riders?${query}`)).items.map(({ id }) => id);

test('an unknown rider is created offline, and creating one again reinstates nobody', async () => {
  const onlyNew = { 'if-none-match': '*' };
  expect((await set('New_1', 'active', onlyNew)).body).toMatchObject({ standing: 'active', available: false });
  await set('new-2', 'suspended');
  expect((await set('new-2', 'active', onlyNew)).body).toMatchObject({ status: 412, code: 'already_exists' });
  expect(await listed('search=NEW')).toEqual(['New_1', 'new-2']);
  expect(await listed('search=new_')).toEqual(['New_1']);
  expect(await listed('search=new&standing=suspended')).toEqual(['new-2']);
});

test('going online at the moment of a suspension leaves the rider offline', async () => {
  const ids = Array.from({ length: 20 }, (_, n) => `racer-${n}`);
  const goOnline = (id) => testbed.as('rider', id).send('PUT', `/api/riders/${id}`, { available: true });
  const answers = await Promise.all(ids.flatMap((id) => [goOnline(id), set(id, 'suspended'), goOnline(id)]));
  expect(answers.filter(({ status }) => status !== 200 && status !== 409)).toEqual([]);
  expect(await listed('search=racer&standing=suspended&available=false')).toHaveLength(20);
});

test('a match that was proposed before a suspension is dropped', async () => {
  const { db } = testbed.replica('delivery');
  await operator.put('/api/riders/late', { available: true });
  await set('late', 'suspended');
  const orderId = randomUUID();
  await db.transact(orderId, (tx) => changeDelivery(tx, newDelivery(orderId, tx.now, tx.now)));
  const { version } = await loadDelivery(db, orderId);
  await db.transact([orderId, riders.key('late')], (tx) => confirmMatch(tx, { orderId, version, riderId: 'late' }));
  expect(await loadDelivery(db, orderId)).toMatchObject({ state: 'WAITING', riderId: null });
});
