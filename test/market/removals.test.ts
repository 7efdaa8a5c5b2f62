// A store takes items off an order that it has accepted. Without its tea, an order of `WITH_TEA` is the usual sale.
import { USUAL_SALE, expectBooks } from '../support/books.ts';
import { control, refundsOf } from '../support/card-processor.ts';
import { accepted, cook, cooking, riderOf } from '../support/lifecycle.ts';
import { clock, testbed } from '../support/market.ts';
import { WITH_TEA, remove, unitsOf } from '../support/removals.ts';
import { revise } from '../support/revisions.ts';
import { orderPath, payOut, settles, shopWithTerms, statementOf } from '../support/settlement.ts';
import { breakWrites, letParkedThrough, operator, reads, unique } from '../support/stack.ts';

const NET = 18_284;

async function withoutTea(shop, changes?) {
  const order = await accepted(shop, { ...WITH_TEA, ...changes });
  await remove(shop, order, 'tea');
  return reads(`/api/orders/${order.id}`, { refunds: [{ amount: 2000, state: 'SUCCEEDED' }] });
}

async function cookAndPickUp(shop, id) {
  await cook(shop, id);
  const rider = await riderOf(id);
  await rider.post(`/api/deliveries/${id}/pickup`);
  return rider;
}

async function expectUsualSale(shop, id) {
  const rider = await cookAndPickUp(shop, id);
  await rider.post(`/api/deliveries/${id}/complete`);
  await testbed.idle();
  await expectBooks(id, 23_000, { ...USUAL_SALE, card_receipts: 23_000, [rider.id]: -3000 });
}

test("the store's statement has the sale and the removal, and a payout their sum", async () => {
  const shop = await shopWithTerms();
  const { id } = await withoutTea(shop);
  expect(await statementOf(shop)).toEqual([]);
  await expectUsualSale(shop, id);
  expect(await statementOf(shop)).toMatchObject([
    { kind: 'sale', base: 22_000, commission: 1716, vat: 172, net: 20_112 },
    { kind: 'refund', base: -2000, commission: -156, vat: -16, net: -1828 },
  ]);
  expect(await payOut(shop)).toMatchObject([{ amount: NET }]);
});

test('a repeated request removes once, and no unit is removed or refunded twice', async () => {
  const shop = await shopWithTerms();
  const order = await accepted(shop, { lines: [{ itemId: 'rice', quantity: 3 }] });
  const { id } = order;
  const send = (body, headers?) => shop.store.send('POST', `/api/tickets/${id}/remove-lines`, body, headers);
  const key = { 'idempotency-key': unique('key') };
  const repeat = () => send(unitsOf(order, 'rice'), key);
  for (const answer of [...(await Promise.all([repeat(), repeat()])), await repeat()])
    expect(answer).toMatchObject({ status: 200, body: { lines: [{ quantity: 2 }] } });

  expect((await send(unitsOf(order, 'rice', 3))).body).toMatchObject({ status: 409, code: 'exceeds_quantity' });
  const stray = { lines: [{ lineId: id, quantity: 1 }] };
  expect((await send(stray)).body.errors).toMatchObject([{ field: 'lines.0.lineId' }]);
  await expectUsualSale(shop, id);
  expect(await refundsOf(id)).toMatchObject([{ amount: 10_000 }]);

  expect((await send(unitsOf(order, 'rice'))).body).toMatchObject({ status: 409, code: 'already_handed_over' });
  const asked = { reason: 'Missing', ...unitsOf(order, 'rice', 3) };
  expect((await shop.customer.send('POST', `/api/orders/${id}/refunds`, asked)).body.code).toBe('exceeds_quantity');
});

test.each([
  ['customer', 24_000, { ...USUAL_SALE, card_receipts: 24_000 }, -4000, [NET]],
  ['store', 0, { stores: 3000 }, -3000, []],
  ['platform', 0, { ...USUAL_SALE, platform_faults: 23_000 }, -3000, [NET]],
])("a delivery that fails at the %s's fault pays for no removed item", async (fault, charged, books, pay, paid) => {
  const shop = await shopWithTerms();
  const { id } = await withoutTea(shop, { tip: 1000 });
  const rider = await cookAndPickUp(shop, id);
  await rider.post(`/api/deliveries/${id}/fail`, { reason: 'customer_absent' });
  await testbed.idle();
  await operator.post(`/api/orders/${id}/resolve`, { fault });
  await testbed.idle();
  await expectBooks(id, charged, { ...books, [rider.id]: pay });
  expect((await payOut(shop)).map(({ amount }) => amount)).toEqual(paid);
});

test.each([
  ['the tea', { tea: 1 }, { ...USUAL_SALE, platform_faults: 20_000 }, NET],
  ['everything', { tea: 1, rice: 2 }, {}, 0],
])("food wasted at the platform's fault is paid without %s that was removed", async (_, removed, books, net) => {
  const shop = await shopWithTerms();
  const order = await cooking(shop, WITH_TEA);
  for (const [itemId, quantity] of Object.entries(removed)) await remove(shop, order, itemId, quantity);
  await operator.send('POST', `/api/orders/${order.id}/cancel`);
  await testbed.idle();
  await operator.post(`${orderPath(order.id)}/fault`, { fault: 'platform' });
  await settles(order.id, { netAfterRefunds: net });
  await expectBooks(order.id, 0, books);
});

test('the words of a refused cancel are not given as the reason why an emptied order ended', async () => {
  const shop = await shopWithTerms();
  const order = await cooking(shop);
  await testbed.replica('order').db.run`update orders set remarks = '{"cancel": "Too slow"}' where id = ${order.id}`;
  await remove(shop, order, 'rice', 2);
  await reads(`/api/orders/${order.id}`, { state: 'CANCELED', reason: 'canceled_by_store', reasonText: null });
});

describe('its refund fails', () => {
  async function withFailedRefund(shop) {
    const { id } = await withoutTea(shop);
    await control(`refunds/${(await refundsOf(id))[0].id}/fail`);
    const { refunds } = await reads(`/api/orders/${id}`, {
      refunds: [{ state: 'FAILED' }, { state: 'REQUESTED', amount: 2000, removal: true }],
    });
    return { id, decision: `/api/orders/${id}/refunds/${refunds[1].id}/decision` };
  }

  test("and waits among the requests, until an operator sends it again at the store's fault", async () => {
    const shop = await shopWithTerms();
    const { id, decision } = await withFailedRefund(shop);
    await expectBooks(id, 25_000, { card_receipts: 25_000, customer_funds: -25_000 });
    await reads(`/api/backoffice/orders?storeId=${shop.store.id}&refundRequested=true`, { items: [{ orderId: id }] });
    const approve = async (fault) => (await operator.send('POST', decision, { approve: true, fault })).body;
    expect(await approve('platform')).toMatchObject({ status: 409, code: 'store_only' });
    expect(await approve('store')).toMatchObject({ amount: 2000, fault: 'store' });
    expect(await approve('store')).toMatchObject({ status: 409, code: 'already_decided' });
    await expectUsualSale(shop, id);
  });

  test('and holds the payout of the delivered order meanwhile', async () => {
    const shop = await shopWithTerms();
    const { id, decision } = await withFailedRefund(shop);
    await (await cookAndPickUp(shop, id)).post(`/api/deliveries/${id}/complete`);
    await testbed.idle();
    await settles(id, { state: 'HOLD', holds: ['refund_pending'] });
    expect(await payOut(shop)).toEqual([]);
    await operator.post(decision, { approve: true, fault: 'store' });
    await settles(id, { state: 'READY' });
    expect(await payOut(shop)).toMatchObject([{ amount: NET }]);
  });

  test('and a cancel gives everything back in its place', async () => {
    const shop = await shopWithTerms();
    const { id } = await withFailedRefund(shop);
    await shop.customer.post(`/api/orders/${id}/cancel`);
    await reads(`/api/orders/${id}`, { state: 'CANCELED', refunds: [{ state: 'FAILED' }, { state: 'DENIED' }] });
    await expectBooks(id, 0, {});
  });
});

test('a line that a revision has only just added is refunded once the order has it', async () => {
  const shop = await shopWithTerms();
  const { id } = await shop.approved();
  const mend = await breakWrites('order', 'orders', `id = '${id}' and subtotal = 22000`);
  try {
    await revise(shop, id, { rice: 2, tea: 1 });
    const { lines } = await reads(`/api/tickets/${id}`, { state: 'AWAITING_ACCEPTANCE', lines: [{}, {}] });
    await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 10 });
    await remove(shop, { id, lines }, 'tea');
    await testbed.idle();
    expect(await operator.get(`/api/orders/${id}`)).toMatchObject({ state: 'REVISION_PENDING', refunds: [] });
  } finally {
    await mend();
  }
  await clock.advance('3m');
  await letParkedThrough('order', id);
  await reads(`/api/orders/${id}`, { total: 25_000, removedLines: [{ itemId: 'tea' }], refunds: [{ amount: 2000 }] });
  await expectUsualSale(shop, id);
});
