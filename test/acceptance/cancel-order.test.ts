import { control, intentsOf, onCard, stripe, withFaults } from '../support/card-processor.ts';
import { NOTHING, VOIDED, expectCanceled } from '../support/endings.ts';
import { accepted, cooking, delivered, onTheWay, ready } from '../support/lifecycle.ts';
import { openShop, sagasEnded } from '../support/shop.ts';
import { breakWrites, letParkedThrough, operator, reads } from '../support/stack.ts';

const approved = (shop, changes) => shop.approved(changes);

const REFUNDED = { ...VOIDED, payment: 'REFUNDED' };
const WASTED = { payment: 'REFUNDED', ticket: 'WASTED', available: 8 };

test.each([
  ['customer', approved, VOIDED],
  ['store', approved, VOIDED],
  ['operator', approved, VOIDED],
  ['customer', accepted, REFUNDED],
  ['store', accepted, REFUNDED],
  ['operator', accepted, REFUNDED],
  ['store', cooking, WASTED],
  ['operator', ready, WASTED],
  ['operator', onTheWay, WASTED],
])('the %s cancels an order that is %p', async (who, reach, outcome) => {
  const shop = await openShop();
  const { id } = await reach(shop, { couponCode: shop.couponCode });
  const answer = await (shop[who] ?? operator).send('POST', `/api/orders/${id}/cancel`);
  expect([answer.status, answer.body.stage]).toEqual([202, expect.stringMatching(/^cancel/)]);
  await expectCanceled(shop, id, { ...outcome, reason: `canceled_by_${who}` });
  if (reach !== approved) await reads(`/api/deliveries/${id}`, { state: 'CANCELED' });
});

test('a customer cannot cancel once cooking has begun, and nobody can after delivery', async () => {
  const shop = await openShop();
  const [onStove, atDoor] = await Promise.all([cooking(shop), delivered(shop)]);
  expect((await shop.customer.send('POST', `/api/orders/${onStove.id}/cancel`)).body).toMatchObject({
    status: 409,
    code: 'already_cooking',
  });
  expect((await operator.send('POST', `/api/orders/${atDoor.id}/cancel`)).body).toMatchObject({
    status: 409,
    code: 'already_delivered',
  });
  expect((await (await openShop()).customer.send('POST', `/api/orders/${onStove.id}/cancel`)).status).toBe(404);
});

test('a cancel that the kitchen knows to be too late is refused in the order, which goes on', async () => {
  const shop = await openShop();
  const { id } = await accepted(shop);
  const mend = await breakWrites('order', 'orders', `id = '${id}' and progress = 'cooking'`);
  try {
    await shop.store.post(`/api/tickets/${id}/start`);
    await shop.customer.post(`/api/orders/${id}/cancel`);
    await reads(`/api/orders/${id}`, {
      state: 'APPROVED',
      reason: 'already_cooking',
      reasonCode: 'already_cooking',
      reasonText: null,
    });
  } finally {
    await mend();
  }
  await letParkedThrough('order', id);
  await reads(`/api/orders/${id}`, { stage: 'cooking' });
  expect(await onCard(id)).toEqual({ held: 0, charged: 23_000 });
});

test('a store that rejects a ticket cancels the order', async () => {
  const shop = await openShop();
  const { id } = await shop.approved({ couponCode: shop.couponCode });
  await shop.store.post(`/api/tickets/${id}/reject`);
  await expectCanceled(shop, id, { ...VOIDED, reason: 'store_rejected' });
});

test('a cancel while the card is being authorized aborts the order, and leaves no hold', async () => {
  const shop = await openShop();
  const id = await withFaults({ delayMs: 500 }, async () => {
    const order = await shop.place({ couponCode: shop.couponCode, paymentMethod: 'pm_card_authenticationRequired' });
    await reads(`/api/payments/${order.id}`, { state: 'PENDING' });
    expect(await shop.customer.post(`/api/orders/${order.id}/cancel`, { reason: 'Wrong address' })).toMatchObject({
      state: expect.stringMatching(/^CANCEL(_PENDING|ED)$/),
    });
    return order.id;
  });
  await expectCanceled(shop, id, { ...VOIDED, ticket: 'REJECTED', reason: 'Wrong address' });
  await reads(`/api/orders/${id}`, { reasonCode: 'canceled_by_customer', reasonText: 'Wrong address' });
});

test('a cancel waits behind a ticket that has yet to be confirmed, and is then carried out', async () => {
  const shop = await openShop();
  const mend = await breakWrites(
    'kitchen',
    'tickets',
    `store_id = '${shop.store.id}' and state = 'AWAITING_ACCEPTANCE'`,
  );
  const { id } = await shop.place({ couponCode: shop.couponCode });
  try {
    await reads(`/api/payments/${id}`, { state: 'AUTHORIZED' });
    await shop.customer.post(`/api/orders/${id}/cancel`);
    await reads(`/api/orders/${id}`, { state: 'CANCEL_PENDING', stage: 'canceling' });
  } finally {
    await mend();
  }
  await expectCanceled(shop, id, { ...VOIDED, reason: 'canceled_by_customer' });
  expect((await sagasEnded(id)).map(({ name, phase }) => `${name} ${phase}`)).toEqual([
    expect.stringMatching(/^create-order\S* completed$/),
    'cancel-order completed',
  ]);
});

test("a cancel that races the store's accept never leaves a charge", async () => {
  const shop = await openShop({ stock: 40 });
  const orders = await Promise.all(Array.from({ length: 12 }, () => shop.approved()));
  await Promise.all(
    orders.map(async ({ id }, index) => {
      const calls = [
        () => shop.customer.post(`/api/orders/${id}/cancel`),
        () => shop.store.send('POST', `/api/tickets/${id}/accept`, { readyInMinutes: 5 }),
      ];
      await Promise.all((index % 2 ? calls : calls.toReversed()).map((call) => call()));
      await reads(`/api/orders/${id}`, { state: 'CANCELED' });
    }),
  );
  for (const { id } of orders) expect(await onCard(id)).toEqual(NOTHING);
  expect((await shop.left()).available).toBe(40);
});

test('a granted cancel beats a delivery that it had not heard of, and the order stays cancelled', async () => {
  const shop = await openShop();
  const { id, rider } = await onTheWay(shop, { couponCode: shop.couponCode });
  const mend = await breakWrites('order', 'orders', `id = '${id}' and progress = 'delivered'`);
  try {
    await rider.post(`/api/deliveries/${id}/complete`);
    await operator.post(`/api/orders/${id}/cancel`);
    await reads(`/api/orders/${id}`, { state: 'CANCELED' });
  } finally {
    await mend();
  }
  await letParkedThrough('order', id);
  await expectCanceled(shop, id, { ...WASTED, reason: 'canceled_by_operator' });
  expect((await shop.customer.send('POST', `/api/orders/${id}/refunds`, { reason: 'Again' })).status).toBe(409);
});

test("an operator sends a cancelled order's refund again after it has failed", async () => {
  const shop = await openShop();
  const { id } = await accepted(shop);
  const retry = () => operator.send('POST', `/api/payments/${id}/release`);
  expect((await retry()).status).toBe(409);
  await shop.customer.post(`/api/orders/${id}/cancel`);
  await reads(`/api/payments/${id}`, { state: 'REFUNDED' });
  const [intent] = await intentsOf(id);
  await control(`refunds/${(await stripe.refunds.list({ payment_intent: intent.id })).data[0].id}/fail`);
  await reads(`/api/payments/${id}`, { state: 'CAPTURED' });
  expect((await retry()).status).toBe(202);
  await reads(`/api/payments/${id}`, { state: 'REFUNDED', refunded: 23_000 });
  expect(await onCard(id)).toEqual(NOTHING);
});
