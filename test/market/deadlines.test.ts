// The deadlines of an accepted order, at their defaults: a pickup has 15 minutes, and an order is late after 30.
import { latestStamps } from '../../services/order/src/order-stream/stamps.ts';
import { expectBooks } from '../support/books.ts';
import { accepted, cook, cooking, onTheWay, ready } from '../support/lifecycle.ts';
import { clock, testbed } from '../support/market.ts';
import { deliveryIs, historyOf, newRiderFor, riderOnline, useOwnRiders } from '../support/riders.ts';
import { PICKUP, shopWithPickup } from '../support/settlement-menu.ts';
import { openShop } from '../support/shop.ts';
import { metric, operator, reads } from '../support/stack.ts';

useOwnRiders();

const MINUTE_MS = 60_000;

/** Moves the clock to so many minutes after a time. It also runs by itself, so stop short of what must not be due. */
const advanceTo = (time, minutes) => clock.advance(Math.max(0, Date.parse(time) + minutes * MINUTE_MS - Date.now()));

async function deliveryOf(id) {
  await testbed.idle();
  return operator.get(`/api/deliveries/${id}`);
}

const delay = (shop, id, readyInMinutes) => shop.store.send('POST', `/api/tickets/${id}/delay`, { readyInMinutes });

describe('the pickup timeout', () => {
  test('counts from when the food is ready, and then from when each rider gets it', async () => {
    const shop = await openShop();
    const { id } = await accepted(shop);
    const [first, second] = [await newRiderFor(id), await riderOnline()];
    await clock.advance('5m');
    await cook(shop, id);
    const { readyAt } = await deliveryOf(id);
    await advanceTo(readyAt, 14.5);
    expect((await deliveryOf(id)).riderId).toBe(first.id);
    await advanceTo(readyAt, 15);
    await deliveryIs(id, 'ASSIGNED', second);

    const { assignedAt } = (await operator.get(`/api/deliveries/${id}/assignments`)).items[1];
    await advanceTo(assignedAt, 14.5);
    expect((await deliveryOf(id)).riderId).toBe(second.id);
    await advanceTo(assignedAt, 15);
    await deliveryIs(id, 'WAITING');
    expect(await historyOf(id)).toEqual([first, second].map((rider) => [rider.id, 'timed_out']));
    expect((await operator.get('/api/riders?available=true')).items).toEqual([]);
  });

  test('frees the rider of a late store, which gets none until its food is ready, whatever it promises', async () => {
    const shop = await openShop();
    const { id, expectedAt } = await cooking(shop);
    const rider = await newRiderFor(id);
    await advanceTo(expectedAt, 14.5);
    expect((await deliveryOf(id)).riderId).toBe(rider.id);
    await advanceTo(expectedAt, 15);
    await deliveryIs(id, 'WAITING');
    expect(await rider.get(`/api/riders/${rider.id}`)).toMatchObject({ available: true, orderId: null });

    await delay(shop, id, 5);
    await clock.advance('1m');
    expect(await deliveryOf(id)).toMatchObject({ state: 'WAITING', storeLate: true });
    await shop.store.post(`/api/tickets/${id}/ready`);
    await deliveryIs(id, 'ASSIGNED', rider);
  });

  test('leaves a rider who has the food, whose order is then late for an operator', async () => {
    const shop = await openShop();
    const { id, rider } = await onTheWay(shop);
    await clock.advance('2h');
    expect(await deliveryOf(id)).toMatchObject({ state: 'PICKED_UP', riderId: rider.id });
    expect((await operator.get('/api/order-queue')).items).toMatchObject([{ id, why: 'late' }]);
    const { body } = await shop.customer.send('POST', `/api/orders/${id}/cancel`);
    expect(body).toMatchObject({ status: 409, code: 'already_picked_up' });
  });
});

describe('a delay', () => {
  test('moves the expected time, and frees a rider who would now be early', async () => {
    const shop = await openShop();
    const { id } = await cooking(shop);
    const rider = await newRiderFor(id);
    await delay(shop, id, 14);
    expect((await deliveryOf(id)).riderId).toBe(rider.id);

    await delay(shop, id, 45);
    const { readyAt } = (await delay(shop, id, 45)).body;
    await reads(`/api/orders/${id}`, { expectedAt: readyAt, stage: 'cooking' });
    await advanceTo(readyAt, -15.5);
    expect(await historyOf(id)).toEqual([[rider.id, 'store_delayed']]);
    await advanceTo(readyAt, -15);
    await deliveryIs(id, 'ASSIGNED', rider);
    await advanceTo(readyAt, 29.5);
    expect((await operator.get(`/api/orders/${id}`)).late).toBe(false);
  });

  test('cannot put an order off for ever, or once it is ready', async () => {
    const shop = await openShop();
    const { id } = await cooking(shop);
    await clock.advance('20m');
    expect((await delay(shop, id, 1440)).body).toMatchObject({ status: 409, code: 'delay_too_long' });
    await shop.store.post(`/api/tickets/${id}/ready`);
    expect((await delay(shop, id, 5)).body).toMatchObject({ status: 409, code: 'wrong_state' });
  });
});

describe('a late order', () => {
  test.each([
    ['delivery', {}, 23_000],
    ['pickup', PICKUP, 20_000],
  ])('for %s can be cancelled by its customer, from 30 minutes past its time', async (_, way, total) => {
    const shop = await shopWithPickup();
    const { id, expectedAt } = await cooking(shop, way);
    const cancel = () => shop.customer.send('POST', `/api/orders/${id}/cancel`);
    await advanceTo(expectedAt, 29.5);
    expect((await shop.customer.get(`/api/orders/${id}`)).late).toBe(false);
    expect((await cancel()).body).toMatchObject({ status: 409, code: 'already_cooking' });

    await advanceTo(expectedAt, 30);
    await reads(`/api/orders/${id}`, { late: true });
    const release = testbed.holdMessages();
    const twice = await Promise.all([cancel(), cancel()]).finally(release);
    expect(twice.map(({ status }) => status)).toEqual([202, 202]);
    await reads(`/api/orders/${id}`, { state: 'CANCELED', late: false });
    await reads(`/api/payments/${id}`, { captured: total, refunded: total });
    await expectBooks(id, 0, {});

    const unseen = async () => (await shop.store.get('/api/tickets?unacknowledged=true')).items;
    const acknowledge = () => shop.store.post(`/api/tickets/${id}/acknowledge`);
    expect(await unseen()).toMatchObject([{ orderId: id, state: 'WASTED' }]);
    await Promise.all([acknowledge(), acknowledge()]);
    expect(await unseen()).toEqual([]);
  });

  test('stands in the queue and its gauge with the uncollected and the undelivered, until each is ended', async () => {
    const shop = await shopWithPickup();
    const [undelivered, late, uncollected] = [await onTheWay(shop), await cooking(shop), await ready(shop, PICKUP)];
    await accepted(shop, {}, 600);
    async function expectQueue(expected) {
      await testbed.idle();
      const { items } = await operator.get('/api/order-queue');
      expect(items.map(({ why, id }) => [why, id])).toEqual(Object.entries(expected).map(([why, it]) => [why, it.id]));
      for (const why of ['late', 'uncollected', 'undelivered']) {
        const count = why in expected ? 1 : 0;
        expect((await operator.get(`/api/order-queue?why=${why}`)).items).toHaveLength(count);
        expect(await metric('order', 'tiffin_queued_orders', { why })).toBe(count);
      }
    }

    await expectQueue({});
    await undelivered.rider.post(`/api/deliveries/${undelivered.id}/fail`, { reason: 'customer_absent' });
    await expectQueue({ undelivered });
    await clock.advance('41m');
    await expectQueue({ undelivered, late, uncollected });
    const { next } = await operator.get('/api/order-queue?limit=2');
    const rest = await operator.get(`/api/order-queue?limit=2&cursor=${next}`);
    expect(rest).toMatchObject({ items: [{ id: uncollected.id, late: false }], next: null });
    expect((await shop.customer.send('POST', `/api/orders/${uncollected.id}/cancel`)).status).toBe(409);
    expect((await shop.store.send('GET', '/api/order-queue')).status).toBe(403);

    await operator.post(`/api/orders/${undelivered.id}/resolve`, { fault: 'customer' });
    await delay(shop, late.id, 10);
    await shop.store.post(`/api/tickets/${uncollected.id}/hand-over`);
    await expectQueue({});
  });
});

describe('missed tickets', () => {
  const OPEN = { open: true, closedReason: null };
  const CLOSED = { open: false, closedReason: 'missed_tickets' };

  /** Gives the store as it is afterwards. */
  async function miss(shop, count) {
    await Promise.all(Array.from({ length: count }, () => shop.approved()));
    await clock.advance('10m');
    return shop.store.get(`/api/stores/${shop.store.id}`);
  }

  test.each([
    ['accept', { readyInMinutes: 600 }],
    ['reject', undefined],
  ])('close a store at the third in a row, counted from its last %s', async (verb, body) => {
    const shop = await openShop();
    expect(await miss(shop, 2)).toMatchObject(OPEN);
    await shop.store.post(`/api/tickets/${(await shop.approved()).id}/${verb}`, body);
    expect(await miss(shop, 2)).toMatchObject(OPEN);
    expect(await miss(shop, 1)).toMatchObject(CLOSED);
  });

  test("are not forgiven by a customer's cancel or a change of the profile, and are by reopening", async () => {
    const shop = await openShop();
    const save = (changes?) => shop.store.put(`/api/stores/${shop.store.id}`, { ...shop.profile, ...changes });
    await miss(shop, 2);
    await shop.customer.post(`/api/orders/${(await shop.approved()).id}/cancel`);
    await save({ name: 'Another name' });
    expect(await miss(shop, 2)).toMatchObject(CLOSED);
    expect(await save({ open: false })).toMatchObject(CLOSED);

    expect(await save()).toMatchObject(OPEN);
    expect(await miss(shop, 2)).toMatchObject(OPEN);
    expect(await miss(shop, 1)).toMatchObject(CLOSED);
  });
});

test('the order stream notices when an order of 0.1.0, which has no expected time, turns late after an hour', async () => {
  const shop = await openShop();
  const { id, placedAt } = await accepted(shop);
  await testbed.idle();
  const { db } = testbed.replica('order');
  await db.run`update orders set expected_at = null, promised_at = null where id = ${id}`;
  async function stampAt(minutes) {
    const stamps = await latestStamps(db, [shop.customer.id], new Date(Date.parse(placedAt) + minutes * MINUTE_MS));
    return stamps.get(shop.customer.id).get(id);
  }
  expect(await stampAt(59)).toBe(await stampAt(0));
  expect(await stampAt(61)).not.toBe(await stampAt(59));
});
