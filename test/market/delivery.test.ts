import { USUAL_SALE, expectBooks } from '../support/books.ts';
import { accepted, cooking, onTheWay, ready } from '../support/lifecycle.ts';
import { clock, testbed } from '../support/market.ts';
import { WITH_TEA, remove } from '../support/removals.ts';
import { deliver, deliveryIs, historyOf, newRiderFor, riderOnline, useOwnRiders } from '../support/riders.ts';
import { shopWithTerms } from '../support/settlement.ts';
import { ADDRESS, openShop } from '../support/shop.ts';
import { as, operator, reads } from '../support/stack.ts';

useOwnRiders();

test('a rider has one job at a time; pickup needs a READY ticket, and completion needs pickup', async () => {
  const shop = await openShop();
  const contact = { phone: '+82 2 555 0100', riderNote: 'Ring twice' };
  const first = await cooking(shop, { ...contact, postcode: '06236' });
  await deliveryIs(first.id, 'WAITING');
  const second = await accepted(shop);
  await deliveryIs(second.id, 'WAITING');
  const rider = await riderOnline();
  await deliveryIs(first.id, 'ASSIGNED', rider);
  const path = `/api/deliveries/${first.id}`;
  expect(await rider.get(`/api/riders/${rider.id}`)).toMatchObject({ orderId: first.id });
  expect(await rider.get(path)).toMatchObject({
    ...contact,
    address: `${ADDRESS}, 06236`,
    pickup: { address: shop.profile.address },
  });
  expect((await as('rider', 'another').send('POST', `${path}/pickup`)).status).toBe(404);

  expect((await rider.send('POST', `${path}/pickup`)).body).toMatchObject({ status: 409, code: 'not_ready' });
  await shop.store.post(`/api/tickets/${first.id}/ready`);
  expect((await rider.send('POST', `${path}/complete`)).status).toBe(409);
  await rider.post(`${path}/pickup`);
  expect((await operator.get(`/api/deliveries/${second.id}`)).state).toBe('WAITING');
  await rider.post(`${path}/complete`);
  expect(await rider.get(path)).toMatchObject({ address: null, phone: null, riderNote: null });
  await deliveryIs(second.id, 'ASSIGNED', rider);
});

test('a rider is sent as cooking nears its end, or when the food is ready early', async () => {
  const shop = await openShop();
  const [slow, early] = await Promise.all([accepted(shop, {}, 45), accepted(shop, {}, 90)]);
  await Promise.all([deliveryIs(slow.id, 'WAITING'), deliveryIs(early.id, 'WAITING')]);
  await Promise.all([riderOnline(), riderOnline(), riderOnline()]);
  await reads(`/api/deliveries/${(await accepted(shop, {}, 15)).id}`, { state: 'ASSIGNED' });
  await deliveryIs(slow.id, 'WAITING');

  await clock.advance('30m');
  await reads(`/api/deliveries/${slow.id}`, { state: 'ASSIGNED' });
  await deliveryIs(early.id, 'WAITING');
  for (const verb of ['start', 'ready']) await shop.store.post(`/api/tickets/${early.id}/${verb}`);
  await reads(`/api/deliveries/${early.id}`, { state: 'ASSIGNED' });
});

test('going offline frees a job before pickup, and not after', async () => {
  const shop = await openShop();
  const { id } = await cooking(shop);
  const leaver = await riderOnline();
  await deliveryIs(id, 'ASSIGNED', leaver);
  await leaver.put(`/api/riders/${leaver.id}`, { available: false });
  await deliveryIs(id, 'WAITING');

  const rider = await riderOnline();
  await deliveryIs(id, 'ASSIGNED', rider);
  await shop.store.post(`/api/tickets/${id}/ready`);
  await rider.post(`/api/deliveries/${id}/pickup`);
  expect(await rider.put(`/api/riders/${rider.id}`, { available: false })).toMatchObject({ orderId: id });
  await rider.post(`/api/deliveries/${id}/complete`);
  await reads(`/api/orders/${id}`, { stage: 'delivered' });
});

test('a suspended rider finishes their job, gets no other, and cannot undo it', async () => {
  const shop = await openShop();
  const first = await ready(shop);
  const rider = await newRiderFor(first.id);
  const path = `/api/riders/${rider.id}`;
  const set = (standing) => operator.put(`${path}/standing`, { standing });
  await set('suspended');
  expect(await set('active')).toMatchObject({ available: true, orderId: first.id });
  expect(await set('suspended')).toMatchObject({ standing: 'suspended', available: false, orderId: first.id });

  const second = await ready(shop);
  await deliveryIs(second.id, 'WAITING');
  await deliver(rider, first.id);
  const refused = { status: 409, code: 'rider_suspended' };
  expect((await rider.send('PUT', `${path}/standing`, { standing: 'active' })).status).toBe(403);
  expect((await rider.send('PUT', path, { available: true, standing: 'active' })).body).toMatchObject(refused);
  const assigned = await operator.send('POST', `/api/deliveries/${second.id}/assign`, { riderId: rider.id });
  expect(assigned.body).toMatchObject(refused);

  expect(await set('active')).toMatchObject({ standing: 'active', available: false, orderId: null });
  await rider.put(path, { available: true });
  await deliveryIs(second.id, 'ASSIGNED', rider);
});

test('a rider sees the pay, the items and the customer, only while the job is theirs', async () => {
  const shop = await openShop();
  const contact = { phone: '+82 2 555 0100', riderNote: 'Ring twice' };
  const order = await ready(shop, { ...WITH_TEA, ...contact, tip: 1000 });
  await remove(shop, order, 'rice');
  const path = `/api/deliveries/${order.id}`;
  const items = [
    { name: 'Rice', options: [], quantity: 1 },
    { name: 'Tea', options: [], quantity: 1 },
  ];
  const details = { ...contact, items, address: ADDRESS, customerName: 'Test customer', pay: 3000, tip: 1000 };
  const statusFor = async (caller, at = path) => (await caller.send('GET', at)).status;

  const decliner = await newRiderFor(order.id);
  const relieved = await riderOnline();
  expect(await decliner.get(path)).toMatchObject(details);
  expect(await statusFor(relieved)).toBe(404);
  for (const operatorsOnly of [`${path}/assignments`, '/api/deliveries', '/api/riders'])
    expect(await statusFor(decliner, operatorsOnly)).toBe(403);

  await decliner.post(`${path}/decline`);
  await deliveryIs(order.id, 'ASSIGNED', relieved);
  expect(await statusFor(decliner)).toBe(404);
  await relieved.post(`${path}/pickup`);
  expect(await relieved.get(path)).toMatchObject(details);

  await operator.post(`${path}/assign`, { riderId: decliner.id });
  expect(await statusFor(relieved)).toBe(404);
  expect(await decliner.get(path)).toMatchObject(details);
  await decliner.post(`${path}/fail`, { reason: 'customer_absent' });
  expect(await decliner.get(path)).toMatchObject(Object.fromEntries(Object.keys(details).map((key) => [key, null])));
});

test('a rider whose job is cancelled after pickup is told so, and not of the delivery before it', async () => {
  const shop = await openShop();
  const earlier = await ready(shop);
  const rider = await newRiderFor(earlier.id);
  await deliver(rider, earlier.id);
  const { id } = await onTheWay(shop);
  await operator.post(`/api/orders/${id}/cancel`);
  await reads(`/api/riders/${rider.id}`, {
    orderId: null,
    recentJobs: [
      { orderId: id, outcome: 'canceled', hadFood: true },
      { orderId: earlier.id, outcome: 'delivered' },
    ],
  });
});

test('a job that its only rider declines comes back after ten seconds, and then after twenty', async () => {
  const { id } = await ready(await openShop());
  const rider = await newRiderFor(id);
  const path = `/api/deliveries/${id}`;
  for (const seconds of [10, 20]) {
    await rider.post(`${path}/decline`);
    await clock.advance(`${seconds - 3}s`);
    await clock.advance('3s');
    await deliveryIs(id, 'ASSIGNED', rider);
    const [declined, again] = (await operator.get(`${path}/assignments`)).items.slice(-2);
    expect(Date.parse(again.assignedAt) - Date.parse(declined.endedAt)).toBeGreaterThan((seconds - 1) * 1000);
  }
});

test('an operator assigns only a rider who is online and free, and a repeat changes nothing', async () => {
  const shop = await openShop();
  const [{ id }, other] = [await ready(shop), await accepted(shop, {}, 600)];
  const [busy, free, offline] = [await newRiderFor(id), await riderOnline(), await riderOnline()];
  await offline.put(`/api/riders/${offline.id}`, { available: false });
  await deliveryIs(other.id, 'WAITING');
  const assign = async (riderId, caller = operator) =>
    (await caller.send('POST', `/api/deliveries/${other.id}/assign`, { riderId })).body;

  expect(await assign('nobody')).toMatchObject({ status: 422, code: 'unknown_rider' });
  expect(await assign(busy.id)).toMatchObject({ status: 409, code: 'rider_busy' });
  expect(await assign(offline.id)).toMatchObject({ status: 409, code: 'rider_offline' });
  expect(await assign(free.id, free)).toMatchObject({ status: 403 });
  for (const answer of await Promise.all([assign(free.id), assign(free.id)]))
    expect(answer).toMatchObject({ state: 'ASSIGNED', riderId: free.id });
  expect(await historyOf(other.id)).toEqual([[free.id, null]]);
});

test('a rider who hands the food over and takes it back is paid once, and the one between by the platform', async () => {
  const { id } = await ready(await shopWithTerms(), { tip: 1000 });
  const [first, second] = [await newRiderFor(id), await riderOnline()];
  const path = `/api/deliveries/${id}`;
  await first.post(`${path}/pickup`);
  expect((await first.send('POST', `${path}/decline`)).body).toMatchObject({ status: 409, code: 'wrong_state' });
  for (const rider of [second, second, first]) await operator.post(`${path}/assign`, { riderId: rider.id });
  await first.post(`${path}/complete`);
  await testbed.idle();
  await expectBooks(id, 24_000, {
    ...USUAL_SALE,
    card_receipts: 24_000,
    platform_faults: 3000,
    [first.id]: -4000,
    [second.id]: -3000,
  });
});
