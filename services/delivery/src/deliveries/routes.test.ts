import { randomUUID } from 'node:crypto';
import { startTestbed } from '@tiffin/testing';
import { eventually } from '../../../../test/support/eventually.ts';
import delivery from '../index.ts';
import { changeDelivery } from './change-delivery.ts';
import { markReady, newDelivery } from './delivery.ts';

let testbed, operator;
beforeAll(async () => {
  testbed = await startTestbed([delivery]);
  operator = testbed.as('operator');
});
afterAll(() => testbed.stop());

const setAvailable = (id, available) => operator.put(`/api/riders/${id}`, { available });

/** Ready food that dispatch has given to the only rider who is online. */
async function jobOf(riderId) {
  const orderId = randomUUID();
  const path = `/api/deliveries/${orderId}`;
  await setAvailable(riderId, true);
  await testbed.replica('delivery').db.transact(orderId, (tx) => {
    const made = newDelivery(orderId, tx.now, tx.now);
    return changeDelivery(tx, { ...made, state: markReady(made.state, tx.now).state });
  });
  await eventually(async () => expect(await operator.get(`/api/riders/${riderId}`)).toMatchObject({ orderId }));
  const send = (client, verb, body = {}) => client.post(`${path}/${verb}`, body, { 'idempotency-key': verb + orderId });
  return { orderId, send, rider: testbed.as('rider', riderId) };
}

test.each([
  ['complete', {}, 'DELIVERED'],
  ['fail', { reason: 'customer_absent' }, 'FAILED'],
])('a rider who missed the answers to pickup and %s gets them again', async (last, body, state) => {
  const { send, rider } = await jobOf(last);
  const pickedUp = await send(rider, 'pickup');
  expect([pickedUp.state, await send(rider, 'pickup')]).toEqual(['PICKED_UP', pickedUp]);
  const ended = await send(rider, last, body);
  expect([ended.state, await send(rider, last, body)]).toEqual([state, ended]);
  await setAvailable(last, false);
});

test('an assignment can be repeated, also with a key that 0.1.0 stored without a result', async () => {
  const { send } = await jobOf('first');
  await setAvailable('second', true);
  const assign = () => send(operator, 'assign', { riderId: 'second' });
  const assigned = await assign();
  expect([assigned.riderId, await assign()]).toEqual(['second', assigned]);
  await testbed.replica('delivery').db.run`update kit.idempotency_keys set result = '{}'`;
  expect(await assign()).toEqual(assigned);
  await setAvailable('first', false);
});

test('a repeated decline takes the job from nobody, and tells nothing of the next rider', async () => {
  const { orderId, send, rider } = await jobOf('unwilling');
  expect(await send(rider, 'decline')).toMatchObject({ state: 'WAITING', riderId: null });
  await setAvailable('willing', true);
  await eventually(async () => expect(await operator.get('/api/riders/willing')).toMatchObject({ orderId }));
  expect(await send(rider, 'decline')).toMatchObject({ state: 'ASSIGNED', riderId: null });
  const willing = testbed.as('rider', 'willing');
  await send(willing, 'pickup');
  await send(willing, 'fail', { reason: 'customer_absent' });
  expect(await send(rider, 'decline')).toMatchObject({ state: 'FAILED', riderId: null, failure: null });
});
