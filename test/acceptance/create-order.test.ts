import { intentsOf, onCard, withFaults } from '../support/card-processor.ts';
import { UNTOUCHED, expectRejected } from '../support/endings.ts';
import { openShop, sagasEnded } from '../support/shop.ts';
import { as, breakWrites, operator, reads, sagaStyle, unique } from '../support/stack.ts';

async function expectRefused(shop, changes, status, code) {
  const answer = await shop.customer.send(
    'POST',
    '/api/orders',
    shop.checkout({ couponCode: shop.couponCode, ...changes }),
  );
  expect([answer.status, answer.body.code]).toEqual([status, code]);
  expect(answer.headers.get('content-type')).toBe('application/problem+json');
  expect((await shop.customer.get('/api/orders')).items).toEqual([]);
  expect(await shop.left()).toEqual(UNTOUCHED);
  return answer.body;
}

test('an order is approved: stock and coupon are used, the store has a ticket and the card a hold', async () => {
  const shop = await openShop();
  const placed = await shop.place({ couponCode: shop.couponCode, note: 'No onions', expectedTotal: 18_000 });
  expect(placed).toMatchObject({ subtotal: 20_000, deliveryFee: 3000, discount: 5000, total: 18_000 });

  await reads(`/api/orders/${placed.id}`, { state: 'APPROVED', stage: 'sent_to_store', reason: null, sagaStyle });
  await sagasEnded(placed.id);
  expect(await shop.left()).toEqual({ available: 8, reserved: 0, usesLeft: 2 });
  expect(await shop.store.get(`/api/tickets/${placed.id}`)).toMatchObject({
    state: 'AWAITING_ACCEPTANCE',
    note: 'No onions',
    lines: [{ itemId: 'rice', quantity: 2 }],
  });
  expect(await shop.customer.get(`/api/payments/${placed.id}`)).toMatchObject({
    state: 'AUTHORIZED',
    authorized: 18_000,
  });
  expect(await onCard(placed.id)).toEqual({ held: 18_000, charged: 0 });
});

test("prices come from the menu, and a client's own are refused", async () => {
  const shop = await openShop();
  const priced = shop.checkout({ lines: [{ itemId: 'tea', quantity: 1, price: 1 }], total: 1, deliveryFee: 0 });
  const { body } = await shop.customer.send('POST', '/api/orders', priced);
  expect(body.errors.map(({ field }) => field)).toEqual(['lines.0.price', 'total', 'deliveryFee']);
  expect((await shop.approved({ lines: [{ itemId: 'tea', quantity: 1 }] })).total).toBe(5000);
});

test('a store can accept as soon as the order reads APPROVED', async () => {
  const shop = await openShop();
  const { id } = await shop.place();
  await reads(`/api/orders/${id}`, { state: 'APPROVED' });
  await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 600 });
  await reads(`/api/payments/${id}`, { state: 'CAPTURED' });
  await sagasEnded(id);
});

describe('a refusal after checkout gives a reason and undoes everything', () => {
  test('a barred consumer', async () => {
    const shop = await openShop();
    await operator.put(`/api/consumers/${shop.customer.id}`, { name: 'Test customer', canOrder: false });
    await expectRejected(shop, await shop.place({ couponCode: shop.couponCode }), 'consumer_barred', 'REJECTED');
  });

  test('an unknown consumer', async () => {
    const shop = await openShop();
    const order = await as('customer', unique('nobody')).post(
      '/api/orders',
      shop.checkout({ couponCode: shop.couponCode }),
    );
    await expectRejected(shop, order, 'unknown_consumer', 'REJECTED');
  });

  test('a closed store', async () => {
    const shop = await openShop();
    await shop.store.put(`/api/stores/${shop.store.id}`, { ...shop.profile, open: false });
    await expectRejected(shop, await shop.place({ couponCode: shop.couponCode }), 'store_closed');
  });

  test("a price that changed since the order service's copy", async () => {
    const shop = await openShop();
    await shop.menuIsCopied();
    const mend = await breakWrites('order', 'menu_copies', `store_id = '${shop.store.id}'`);
    await shop.store.put(`/api/stores/${shop.store.id}/menu`, { items: [{ id: 'rice', name: 'Rice', price: 11_000 }] });
    const order = await shop.place({ couponCode: shop.couponCode }).finally(mend);
    expect(order.subtotal).toBe(20_000);
    await expectRejected(shop, order, 'price_changed');
  });

  test.each([
    ['pm_card_chargeDeclined', 'card_declined'],
    ['pm_card_chargeDeclinedInsufficientFunds', 'insufficient_funds'],
    ['pm_card_chargeDeclinedExpiredCard', 'expired_card'],
    ['pm_unknown', 'invalid_payment_method'],
  ])('the card %s', async (paymentMethod, reason) => {
    const shop = await openShop();
    const order = await shop.place({ couponCode: shop.couponCode, paymentMethod });
    await expectRejected(shop, order, reason, 'REJECTED');
    expect((await operator.get(`/api/payments/${order.id}`)).state).toBe('DECLINED');
  });
});

describe('checkout refuses at once and makes no order', () => {
  test('sold out, with one item on two lines counted once', async () => {
    const shop = await openShop();
    const twice = (quantity) => [quantity, quantity].map(() => ({ itemId: 'rice', quantity }));
    expect((await expectRefused(shop, { lines: twice(6) }, 409, 'sold_out')).detail).toMatch(/Rice.*10 left/);
    const order = await shop.approved({ lines: twice(4) });
    expect(order.subtotal).toBe(80_000);
    expect((await shop.left()).available).toBe(2);
  });

  test('one line that is sold out takes nothing for the others', async () => {
    const shop = await openShop();
    await shop.store.put(`/api/stock/${shop.store.id}/tea`, { available: 0 });
    const lines = ['rice', 'tea'].map((itemId) => ({ itemId, quantity: 1 }));
    await expectRefused(shop, { lines }, 409, 'sold_out');
  });

  test('a spent coupon', async () => {
    const [shop, other] = await Promise.all([openShop(), openShop({ coupon: { uses: 1 } })]);
    await other.place({ couponCode: other.couponCode });
    await expectRefused(shop, { couponCode: other.couponCode }, 409, 'coupon_spent');
  });

  test.each([
    [{ expectedTotal: 17_999 }, 409, 'total_changed'],
    [{ storeId: 'nowhere' }, 422, 'unknown_store'],
    [{ lines: [{ itemId: 'cake', quantity: 1 }] }, 422, 'unknown_item'],
    [{ couponCode: 'NONE' }, 422, 'unknown_coupon'],
    [{ paymentMethod: undefined }, 400, 'invalid_request'],
    [{ lines: [{ itemId: 'rice', quantity: 1000 }] }, 400, 'invalid_request'],
    [{ lines: [999, 1].map((quantity) => ({ itemId: 'tea', quantity })) }, 400, 'invalid_request'],
    [{ note: 'a\0b' }, 400, 'invalid_request'],
    [{ consumerId: 'someone-else' }, 403, 'forbidden'],
  ])('%j', async (changes, status, code) => {
    await expectRefused(await openShop(), changes, status, code);
  });
});

describe('at the same time', () => {
  const twenty = (send) => Promise.all(Array.from({ length: 20 }, send));

  test.each([{}, { dropReplies: 3 }])(
    'one checkout sent 20 times is one order and one hold, with faults %j',
    async (faults) => {
      const shop = await openShop();
      const headers = { 'idempotency-key': unique('key') };
      const id = await withFaults(faults, async () => {
        const orders = await twenty(() => shop.customer.post('/api/orders', shop.checkout(), headers));
        expect(new Set(orders.map((order) => order.id)).size).toBe(1);
        return (await reads(`/api/orders/${orders[0].id}`, { state: 'APPROVED' })).id;
      });
      expect((await shop.customer.get('/api/orders')).items).toHaveLength(1);
      expect(await intentsOf(id)).toMatchObject([{ status: 'requires_capture', amount: 23_000 }]);
      expect((await shop.left()).available).toBe(8);
    },
  );

  test.each([
    ['the last item', { stock: 2 }, { available: 0, usesLeft: 2 }],
    ['a single-use coupon', { stock: 100, coupon: { uses: 1 } }, { available: 98, usesLeft: 0 }],
  ])('20 buyers of %s give one winner', async (_, options, left) => {
    const shop = await openShop(options);
    const answers = await twenty(() =>
      shop.customer.send('POST', '/api/orders', shop.checkout({ couponCode: shop.couponCode })),
    );
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([202, ...Array(19).fill(409)]);
    await reads(`/api/orders/${answers.find(({ status }) => status === 202).body.id}`, { state: 'APPROVED' });
    expect(await shop.left()).toEqual({ ...left, reserved: 0 });
  });
});
