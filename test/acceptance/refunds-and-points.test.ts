import { control, intentsOf, onCard, stripe, withFaults } from '../support/card-processor.ts';
import { eventually } from '../support/eventually.ts';
import { delivered, refund, refundIs } from '../support/lifecycle.ts';
import { openShop } from '../support/shop.ts';
import { metric, operator, reads, unique } from '../support/stack.ts';

const hasPoints = (shop, points) => reads(`/api/consumers/${shop.customer.id}`, { points });

test.each([
  ['A', { price: 10_000, deliveryFee: 3000 }, 23_000, 200],
  ['B', { price: 10_000, deliveryFee: 3000, coupon: { amount: 5000, storeShareBp: 10_000 } }, 18_000, 150],
  ['C', { price: 10_000, deliveryFee: 3000, coupon: { amount: 5000, storeShareBp: 0 } }, 18_000, 150],
  ['D', { price: 9375, deliveryFee: 2500, coupon: { amount: 3001, storeShareBp: 5000 } }, 18_249, 157],
  ['E', { price: 2000, deliveryFee: 0, coupon: { amount: 5000, storeShareBp: 0 } }, 0, 0],
])('case %s is charged its total and earns its points', async (_, terms, total, points) => {
  const shop = await openShop(terms);
  const order = await delivered(shop, {
    couponCode: terms.coupon && shop.couponCode,
    ...(total === 0 && { paymentMethod: undefined }),
  });
  expect(order.total).toBe(total);
  expect(await onCard(order.id)).toEqual({ held: 0, charged: total });
  await hasPoints(shop, points);
  if (total === 0)
    expect((await shop.customer.send('POST', `/api/orders/${order.id}/refunds`, { reason: 'Cold' })).status).toBe(409);
});

test('refunds are partial and repeated up to the total, and take points back in proportion', async () => {
  const shop = await openShop();
  const { id } = await delivered(shop);
  const ask = (amount, headers) =>
    shop.customer.send('POST', `/api/orders/${id}/refunds`, { reason: 'Cold', amount }, headers);

  const key = { 'idempotency-key': unique('key') };
  const [open, again] = await Promise.all([ask(20_000, key), ask(20_000, key)]);
  expect(again.body.id).toBe(open.body.id);
  expect((await ask(3001)).body).toMatchObject({ status: 409, code: 'exceeds_total' });
  const decide = (caller, body) => caller.send('POST', `/api/orders/${id}/refunds/${open.body.id}/decision`, body);
  expect((await decide(shop.customer, { approve: true, fault: 'store' })).status).toBe(403);
  expect((await decide(operator, { approve: true })).body.errors).toMatchObject([{ field: 'fault' }]);
  expect((await decide(operator, { approve: false })).body.state).toBe('DENIED');
  expect((await decide(operator, { approve: true, fault: 'store' })).status).toBe(409);

  for (const [amount, charged, points] of [
    [7000, 16_000, 140],
    [7000, 9000, 79],
    [undefined, 0, 0],
  ]) {
    await withFaults({ dropReplies: 2 }, () => refund(shop, id, amount, 'store'));
    expect((await onCard(id)).charged).toBe(charged);
    await hasPoints(shop, points);
  }
  await reads(`/api/payments/${id}`, { state: 'REFUNDED', captured: 23_000, refunded: 23_000 });
  expect((await ask()).status).toBe(409);
});

test('a refund that fails later gives the points back, and can be asked for again', async () => {
  const shop = await openShop();
  const { id } = await delivered(shop);
  const refundId = await refund(shop, id, 23_000, 'platform');
  await hasPoints(shop, 0);
  const [intent] = await intentsOf(id);
  await control(`refunds/${(await stripe.refunds.list({ payment_intent: intent.id })).data[0].id}/fail`);
  await refundIs(id, refundId, 'FAILED');
  await hasPoints(shop, 200);
  await refund(shop, id, 23_000, 'platform');
  expect((await onCard(id)).charged).toBe(0);
});

test('a capture that fails for good holds the settlement, and is counted', async () => {
  const shop = await openShop();
  await operator.put(`/api/settlement/stores/${shop.store.id}`, { commissionBp: 780, payoutAccount: 'acct_test' });
  const { id } = await shop.approved();
  const before = await metric('payment', 'tiffin_capture_failures_total');
  await control(`payment_intents/${(await intentsOf(id))[0].id}/expire`);
  await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 600 });
  await reads(`/api/settlement/orders/${id}`, { state: 'HOLD', holdReason: expect.stringContaining('capture') });
  await eventually(async () => expect(await metric('payment', 'tiffin_capture_failures_total')).toBe(before + 1));
});

describe('spending points', () => {
  async function shopWithPoints() {
    const shop = await openShop({ price: 100_000, stock: 100 });
    const earner = await delivered(shop);
    await hasPoints(shop, 2000);
    return { ...shop, earner, tea: (points, more) => ({ lines: [{ itemId: 'tea', quantity: 1 }], points, ...more }) };
  }

  test('they lower the total, and come back when the order is declined or cancelled', async () => {
    const shop = await shopWithPoints();
    const declined = await shop.place(shop.tea(1500, { paymentMethod: 'pm_card_chargeDeclined' }));
    await reads(`/api/orders/${declined.id}`, { state: 'REJECTED' });
    await hasPoints(shop, 2000);

    const { id, total } = await shop.approved(shop.tea(1500));
    expect([total, await onCard(id)]).toEqual([3500, { held: 3500, charged: 0 }]);
    await hasPoints(shop, 500);
    await reads(`/api/orders/${(await shop.place(shop.tea(501))).id}`, {
      state: 'REJECTED',
      reason: 'insufficient_points',
    });
    await shop.customer.post(`/api/orders/${id}/cancel`);
    await hasPoints(shop, 2000);
  });

  test('a full refund returns them, and taking back spent points leaves a balance below zero', async () => {
    const shop = await shopWithPoints();
    const { id } = await delivered(shop, shop.tea(2000));
    await hasPoints(shop, 20);
    await refund(shop, shop.earner.id, undefined, 'store');
    await hasPoints(shop, -1980);
    await refund(shop, id, undefined, 'store');
    await hasPoints(shop, 0);
  });
});
