// Every accepted order ends, and the right people are paid. The usual order is 20,000 of food and a fee of 3,000.
import { USUAL_SALE, expectBooks } from '../support/books.ts';
import { refundsOf, withFaults } from '../support/card-processor.ts';
import { accepted, cook, cooking, ready } from '../support/lifecycle.ts';
import { passTime } from '../support/pass-time.ts';
import { WITH_TEA, remove, unitsOf } from '../support/removals.ts';
import { deliver, deliveryIs, historyOf, newRiderFor, riderOnline, useOwnRiders } from '../support/riders.ts';
import { orderPath, settles, shopWithTerms } from '../support/settlement.ts';
import { breakWrites, letParkedThrough, operator, reads } from '../support/stack.ts';

useOwnRiders();

const deliveredBy = (rider) => ({ ...USUAL_SALE, card_receipts: 23_000, [rider.id]: -3000 });

/** Why the order is in the operators' queue, if it is. */
const whyQueued = async (id) =>
  (await operator.get('/api/order-queue?limit=500')).items.find((order) => order.id === id)?.why;

async function waitingForRider(shop, changes?) {
  const { id } = await ready(shop, changes);
  await reads(`/api/deliveries/${id}`, { state: 'WAITING', foodReady: true });
  return id;
}

async function pickedUp(shop, changes?) {
  const id = await waitingForRider(shop, changes);
  const rider = await newRiderFor(id);
  await rider.post(`/api/deliveries/${id}/pickup`);
  return { id, rider };
}

async function nameFault(id, fault) {
  await reads(`/api/orders/${id}`, { state: 'CANCELED', reason: 'canceled_by_customer' });
  await settles(id, { state: 'HOLD', holdReason: 'awaiting_fault' });
  await operator.post(`${orderPath(id)}/fault`, { fault });
}

describe('riders', () => {
  test('one who signs out or never comes loses the job, and an operator can list riders and assign one', async () => {
    const id = await waitingForRider(await shopWithTerms());
    const leaver = await newRiderFor(id);
    await leaver.put(`/api/riders/${leaver.id}`, { available: false });
    const [absent, next] = [await newRiderFor(id), await riderOnline()];
    await passTime(id, 15);
    await deliveryIs(id, 'ASSIGNED', next);
    expect(await absent.get(`/api/riders/${absent.id}`)).toMatchObject({ available: false, orderId: null });
    expect((await absent.send('POST', `/api/deliveries/${id}/pickup`)).status).toBe(404);

    const chosen = await riderOnline();
    const { items: free } = await operator.get('/api/riders?available=true&busy=false');
    expect(free).toEqual([{ id: chosen.id, available: true, orderId: null, standing: 'active' }]);
    await operator.post(`/api/deliveries/${id}/assign`, { riderId: chosen.id });
    await deliver(chosen, id);
    expect(await historyOf(id)).toEqual([
      [leaver.id, 'went_offline'],
      [absent.id, 'timed_out'],
      [next.id, 'reassigned'],
      [chosen.id, 'delivered'],
    ]);
    await expectBooks(id, 23_000, deliveredBy(chosen));
  });

  test('a store that never says ready loses its rider to ready food, and its customer can cancel', async () => {
    const [silent, other] = await Promise.all([shopWithTerms(), shopWithTerms()]);
    const [{ id }, hot] = await Promise.all([cooking(silent), waitingForRider(other)]);
    await deliveryIs(id, 'WAITING');
    const leaver = await newRiderFor(hot);
    const rider = await newRiderFor(id);
    await leaver.put(`/api/riders/${leaver.id}`, { available: false });

    // The food was expected in 10 minutes, and the rider waits for 15 more.
    await passTime(id, 25);
    await deliveryIs(hot, 'ASSIGNED', rider);
    await deliver(rider, hot);
    await expectBooks(hot, 23_000, deliveredBy(rider));
    const cancel = () => silent.customer.send('POST', `/api/orders/${id}/cancel`);
    expect((await cancel()).body).toMatchObject({ status: 409, code: 'already_cooking' });

    await passTime(id, 15);
    expect(await whyQueued(id)).toBe('late');
    expect((await cancel()).status).toBe(202);
    await nameFault(id, 'store');
    expect(await historyOf(id)).toEqual([[rider.id, 'store_late']]);
    expect(await whyQueued(id)).toBeUndefined();
    await expectBooks(id, 0, {});
  });

  test('a declined job goes to another rider, and ready food to the one who declined', async () => {
    const shop = await shopWithTerms();
    const { id } = await cooking(shop);
    const decliner = await newRiderFor(id);
    const hot = await waitingForRider(shop);
    await decliner.post(`/api/deliveries/${id}/decline`);
    await deliveryIs(hot, 'ASSIGNED', decliner);
    const other = await newRiderFor(id);
    await shop.store.post(`/api/tickets/${id}/ready`);
    await Promise.all([deliver(decliner, hot), deliver(other, id)]);
    await expectBooks(hot, 23_000, deliveredBy(decliner));
    await expectBooks(id, 23_000, deliveredBy(other));
  });

  test('with no rider online the order becomes late, its customer cancels, and the platform pays the store', async () => {
    const shop = await shopWithTerms();
    const id = await waitingForRider(shop);
    await passTime(id, 40);
    expect(await shop.customer.get(`/api/orders/${id}`)).toMatchObject({ stage: 'ready', late: true });
    expect(await whyQueued(id)).toBe('late');
    await shop.customer.post(`/api/orders/${id}/cancel`);
    await nameFault(id, 'platform');
    await deliveryIs(id, 'CANCELED');
    await expectBooks(id, 0, { ...USUAL_SALE, platform_faults: 20_000 });
  });

  const afterHandover = (relieved, relief) => ({
    ...USUAL_SALE,
    card_receipts: 24_000,
    platform_faults: 3000,
    [relieved.id]: -3000,
    [relief.id]: -4000,
  });

  test('a bike breaks: the rider who delivers has pay and tip, and the platform pays the first', async () => {
    const { id, rider } = await pickedUp(await shopWithTerms(), { tip: 1000 });
    const relief = await riderOnline();
    await operator.post(`/api/deliveries/${id}/assign`, { riderId: relief.id });
    expect((await rider.send('POST', `/api/deliveries/${id}/complete`)).status).toBe(404);
    await relief.post(`/api/deliveries/${id}/complete`);
    await expectBooks(id, 24_000, afterHandover(rider, relief));
  });

  test('the old rider completes during a handover: one of the two happens, and the books follow it', async () => {
    const { id, rider } = await pickedUp(await shopWithTerms(), { tip: 1000 });
    const relief = await riderOnline();
    const path = `/api/deliveries/${id}`;
    const [completed, assigned] = await Promise.all([
      rider.send('POST', `${path}/complete`),
      operator.send('POST', `${path}/assign`, { riderId: relief.id }),
    ]);
    const wasRelieved = assigned.status === 200;
    expect([completed.status, assigned.status]).toEqual(wasRelieved ? [404, 200] : [200, 409]);
    expect((await relief.send('POST', `${path}/complete`)).status).toBe(wasRelieved ? 200 : 404);
    const alone = { ...USUAL_SALE, card_receipts: 24_000, [rider.id]: -4000 };
    await expectBooks(id, 24_000, wasRelieved ? afterHandover(rider, relief) : alone);
  });

  test("nobody is at the door: at the customer's fault their card pays the store and the rider", async () => {
    const shop = await shopWithTerms();
    const { id, rider } = await pickedUp(shop, { tip: 1000 });
    await rider.post(`/api/deliveries/${id}/fail`, { reason: 'customer_absent' });
    await settles(id, { state: 'HOLD', holdReason: 'awaiting_fault' });
    expect(await whyQueued(id)).toBe('undelivered');

    await operator.post(`/api/orders/${id}/resolve`, { fault: 'customer' });
    await settles(id, { state: 'READY', fault: 'customer' });
    await expectBooks(id, 24_000, { ...USUAL_SALE, card_receipts: 24_000, [rider.id]: -4000 });
    await reads(`/api/orders/${id}`, { state: 'APPROVED', stage: 'undelivered', pointsEarned: 0 });
    expect(await whyQueued(id)).toBeUndefined();
  });
});

describe('a late cancel meets the pickup', () => {
  async function lateWithRider() {
    const shop = await shopWithTerms();
    const id = await waitingForRider(shop);
    await passTime(id, 40);
    return { shop, id, rider: await newRiderFor(id) };
  }

  test('a pickup that the order has not heard of refuses the cancel', async () => {
    const { shop, id, rider } = await lateWithRider();
    const mend = await breakWrites('order', 'orders', `id = '${id}' and progress = 'on_the_way'`);
    try {
      await rider.post(`/api/deliveries/${id}/pickup`);
      await shop.customer.post(`/api/orders/${id}/cancel`);
      await reads(`/api/orders/${id}`, { state: 'APPROVED', reasonCode: 'already_picked_up' });
    } finally {
      await mend();
    }
    await letParkedThrough('order', id);
    await rider.post(`/api/deliveries/${id}/complete`);
    await expectBooks(id, 23_000, deliveredBy(rider));
  });

  test('a cancel that the kitchen has not heard of refuses the pickup', async () => {
    const { shop, id, rider } = await lateWithRider();
    const mend = await breakWrites('kitchen', 'tickets', `order_id = '${id}' and state = 'WASTED'`);
    try {
      await shop.customer.post(`/api/orders/${id}/cancel`);
      await deliveryIs(id, 'CANCELED', rider);
      expect((await shop.store.get(`/api/tickets/${id}`)).state).toBe('READY');
      expect((await rider.send('POST', `/api/deliveries/${id}/pickup`)).body).toMatchObject({ code: 'wrong_state' });
    } finally {
      await mend();
    }
    await letParkedThrough('kitchen', id);
    await nameFault(id, 'store');
    await expectBooks(id, 0, {});
  });
});

describe('a dish runs out', () => {
  async function cookAndDeliver(shop, id) {
    await cook(shop, id);
    const rider = await newRiderFor(id);
    await deliver(rider, id);
    return rider;
  }

  // 22,000 bears 1,716 and 172. The tea takes back 156 and 16 of those, which leaves the usual sale.
  const TEA_REFUND = { amount: 2000, card: 2000, share: 2000, fault: 'store', removal: true };

  test('the customer has its price back at once, and the store earns the rest', async () => {
    const shop = await shopWithTerms();
    const order = await accepted(shop, WITH_TEA);
    expect(await remove(shop, order, 'tea')).toMatchObject({
      lines: [{ itemId: 'rice', quantity: 2 }],
      removedLines: [{ itemId: 'tea', quantity: 1 }],
    });
    await reads(`/api/orders/${order.id}`, { refunds: [{ ...TEA_REFUND, state: 'SUCCEEDED' }] });
    await expectBooks(order.id, 23_000, { card_receipts: 23_000, customer_funds: -23_000 });
    await expectBooks(order.id, 23_000, deliveredBy(await cookAndDeliver(shop, order.id)));
    // It earns 220, less floor(220 x 2,000 / 25,000).
    await reads(`/api/consumers/${shop.customer.id}`, { points: 203 });
  });

  async function beforeCapture({ id }, action) {
    const mend = await breakWrites('payment', 'payments', `order_id = '${id}' and payment ->> 'capture' is not null`);
    await action().finally(mend);
    await letParkedThrough('payment', id);
  }
  const duringCapture = (_, action) => withFaults({ delayMs: 400 }, action);

  test.each([
    ['has not begun', beforeCapture],
    ['is under way', duringCapture],
  ])('a removal meets a capture that %s', async (_, meanwhile) => {
    const shop = await shopWithTerms();
    const order = await shop.approved(WITH_TEA);
    await meanwhile(order, async () => {
      await shop.store.post(`/api/tickets/${order.id}/accept`, { readyInMinutes: 10 });
      await remove(shop, order, 'tea');
      await reads(`/api/orders/${order.id}`, { refunds: [TEA_REFUND] });
    });
    await expectBooks(order.id, 23_000, deliveredBy(await cookAndDeliver(shop, order.id)));
    expect(await refundsOf(order.id)).toMatchObject([{ amount: 2000 }]);
  });

  test('a removal meets a cancel, and the charge goes back once', async () => {
    const shop = await shopWithTerms();
    const races = [
      (removal, cancel) => Promise.all([removal(), cancel()]),
      (removal, cancel) => removal().then(cancel),
      (removal, cancel) => cancel().then(removal),
    ];
    await Promise.all(
      races.map(async (race) => {
        const { id, lines } = await accepted(shop, WITH_TEA);
        await race(
          () => shop.store.send('POST', `/api/tickets/${id}/remove-lines`, unitsOf({ lines }, 'tea')),
          () => shop.customer.post(`/api/orders/${id}/cancel`),
        );
        await reads(`/api/orders/${id}`, { state: 'CANCELED', reason: 'canceled_by_customer' });
        await settles(id, { state: 'CANCELED' });
        await reads(`/api/payments/${id}`, { state: 'REFUNDED', captured: 25_000, refunded: 25_000 });
        await expectBooks(id, 0, {});
      }),
    );
  });

  test("removing the last line is the store's cancel", async () => {
    const shop = await shopWithTerms({ stock: 10 });
    const order = await accepted(shop, { ...WITH_TEA, couponCode: shop.couponCode, tip: 1000 });
    await remove(shop, order, 'tea');
    await remove(shop, order, 'rice', 2);
    await reads(`/api/orders/${order.id}`, { state: 'CANCELED', reason: 'canceled_by_store' });
    await settles(order.id, { state: 'CANCELED' });
    await expectBooks(order.id, 0, {});
    expect(await shop.left()).toEqual({ available: 8, reserved: 0, usesLeft: 3 });
  });

  test('a coupon that exceeds what is left shrinks with the food', async () => {
    const shop = await shopWithTerms({ coupon: { amount: 5000, storeShareBp: 5000 } });
    const order = await accepted(shop, { ...WITH_TEA, couponCode: shop.couponCode });
    await remove(shop, order, 'rice', 2);
    // The rice had 4,545 of the coupon, and 2,273 of the store's half.
    await reads(`/api/orders/${order.id}`, { total: 20_000, refunds: [{ amount: 15_455, share: 17_727 }] });
    const rider = await cookAndDeliver(shop, order.id);
    // A base of 19,500 bears 1,521 and 152, of which the share takes back 1,383 and 138.
    await expectBooks(order.id, 4545, {
      card_receipts: 4545,
      platform_coupons: 2500,
      refund_remainders: 15_455 - 17_727,
      stores: -1621,
      commission: -138,
      vat: -14,
      [rider.id]: -3000,
    });
  });
});

test('a store that misses three tickets is closed and told why, and nobody pays', async () => {
  const shop = await shopWithTerms();
  const missed = await Promise.all([shop.approved(), shop.approved(), shop.approved()]);
  await Promise.all(missed.map(({ id }) => passTime(id, 10)));
  await reads(`/api/stores/${shop.store.id}`, { open: false, closedReason: 'missed_tickets' });
  const refused = await shop.place();
  await reads(`/api/orders/${refused.id}`, { state: 'REJECTED', reason: 'store_closed' });
  for (const { id } of missed) await reads(`/api/orders/${id}`, { state: 'CANCELED', reason: 'accept_timeout' });
  for (const { id } of [...missed, refused]) {
    await settles(id, { state: 'CANCELED' });
    await expectBooks(id, 0, {});
  }
});
