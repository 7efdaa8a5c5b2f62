// The table of faults in docs/money.md, and what an operator's decision may and may not do.
import { USUAL_SALE, expectBooks } from '../support/books.ts';
import { refundsOf } from '../support/card-processor.ts';
import { cooking, onTheWay, ready } from '../support/lifecycle.ts';
import { clock, testbed } from '../support/market.ts';
import { PICKUP, shopWithPickup } from '../support/settlement-menu.ts';
import {
  hasBalance,
  orderPath,
  payOut,
  payable,
  settles,
  shopWithTerms,
  statementOf,
  transfersTo,
} from '../support/settlement.ts';
import { ADDRESS } from '../support/shop.ts';
import { operator, reads } from '../support/stack.ts';

const NET = 18_284;
const refusal = async (answer) => [(await answer).status, (await answer).body.code];
const resolve = (id, body, caller = operator) => caller.send('POST', `/api/orders/${id}/resolve`, body);
const nameFault = (id, body) => operator.send('POST', `${orderPath(id)}/fault`, body);

async function held(order) {
  await testbed.idle();
  await settles(order.id, { state: 'HOLD', holds: ['awaiting_fault'] });
  return order;
}

// Each of these gives an order that awaits its fault.

async function failed(shop, changes?) {
  const order = await onTheWay(shop, changes);
  await order.rider.post(`/api/deliveries/${order.id}/fail`, { reason: 'customer_absent' });
  return held(order);
}

async function uncollected(shop, changes?) {
  const order = await ready(shop, { ...changes, ...PICKUP });
  await shop.store.post(`/api/tickets/${order.id}/not-collected`);
  return held(order);
}

const canceledOnce = (reach) => async (shop, changes?) => {
  const order = await reach(shop, changes);
  await shop.store.post(`/api/orders/${order.id}/cancel`);
  return held(order);
};

/** The store has earned a usual net before, and the customer 200 points, which they spend on this order. */
function testFaults(reach, changes, decide, rows) {
  test.each(rows)('%j', async (decision, { charged = 0, rider = 0, ...accounts }) => {
    const shop = await shopWithPickup();
    await payable(shop);
    await reads(`/api/consumers/${shop.customer.id}`, { points: 200 });
    const order = await reach(shop, { ...changes, points: 200 });
    expect((await decide(order.id, decision)).status).toBeLessThan(300);
    await testbed.idle();

    const books = { ...accounts, ...(rider && { [order.rider.id]: rider }) };
    await expectBooks(order.id, charged, books);
    const isCustomers = decision.fault === 'customer';
    await reads(`/api/orders/${order.id}`, { state: isCustomers ? 'APPROVED' : 'CANCELED', pointsEarned: 0 });
    await reads(`/api/consumers/${shop.customer.id}`, { points: isCustomers ? 0 : 200 });
    await settles(order.id, { state: decision.fault === 'store' ? 'CANCELED' : 'READY', fault: decision.fault });

    await payOut(shop);
    expect(await transfersTo(shop)).toEqual([NET - (accounts.stores ?? 0)]);
    await hasBalance(shop, 0);
    await expectBooks(order.id, charged, books);
  });
}

const paidByCustomer = (charged) => ({ ...USUAL_SALE, charged, card_receipts: charged, platform_points: 200 });

const BEFORE_ANY_RIDER = [
  [{ fault: 'store' }, {}],
  [{ fault: 'platform' }, { ...USUAL_SALE, platform_faults: 20_000 }],
];
const WITH_A_RIDER = [
  [{ fault: 'store' }, { stores: 3000, rider: -3000 }],
  [
    { fault: 'store', riderPay: 1200 },
    { stores: 1200, rider: -1200 },
  ],
  [{ fault: 'platform' }, { ...USUAL_SALE, platform_faults: 23_000, rider: -3000 }],
  [
    { fault: 'platform', riderPay: 0 },
    { ...USUAL_SALE, platform_faults: 20_000 },
  ],
];

describe('a failed delivery with a tip of 1,000', () =>
  testFaults(failed, { tip: 1000 }, resolve, [
    [{ fault: 'customer' }, { ...paidByCustomer(23_800), rider: -4000 }],
    [
      { fault: 'customer', riderPay: 1200 },
      { ...paidByCustomer(23_800), rider: -2200, delivery_fees: -1800 },
    ],
    ...WITH_A_RIDER,
  ]));

describe('a pickup order that is not collected', () =>
  testFaults(uncollected, {}, resolve, [[{ fault: 'customer' }, paidByCustomer(19_800)], ...BEFORE_ANY_RIDER]));

describe('a cancel while it cooks', () =>
  testFaults(canceledOnce(cooking), { tip: 1000 }, nameFault, BEFORE_ANY_RIDER));

describe('a cancel after pickup', () => testFaults(canceledOnce(onTheWay), { tip: 1000 }, nameFault, WITH_A_RIDER));

test("no run pays an order before its fault is named, and the rider's pay comes off the store's next payout", async () => {
  const shop = await shopWithTerms();
  const { id } = await failed(shop);
  expect(await payOut(shop)).toEqual([]);
  await resolve(id, { fault: 'store' });
  await hasBalance(shop, -3000);
  expect(await statementOf(shop)).toMatchObject([{ kind: 'rider_pay', orderId: id, commission: 0, net: -3000 }]);
  expect(await payOut(shop)).toEqual([]);
  await payable(shop);
  expect(await payOut(shop)).toMatchObject([{ amount: NET - 3000, state: 'PAID' }]);
});

test('repeated requests move no money twice, and a decision is final', async () => {
  const { id, rider } = await failed(await shopWithTerms());
  for (const [verb, body] of Object.entries({ fail: { reason: 'customer_absent' }, complete: undefined })) {
    expect(await refusal(rider.send('POST', `/api/deliveries/${id}/${verb}`, body))).toEqual([409, 'wrong_state']);
  }
  const decision = { fault: 'store', riderPay: 1200 };
  const twice = await Promise.all([resolve(id, decision), resolve(id, decision)]);
  await testbed.idle();
  expect([...twice, await resolve(id, decision)].map(({ status }) => status)).toEqual([202, 202, 202]);
  for (const other of [{ fault: 'store' }, { fault: 'platform', riderPay: 1200 }]) {
    expect(await refusal(resolve(id, other))).toEqual([409, 'already_decided']);
  }
  expect(await refusal(nameFault(id, { fault: 'platform' }))).toEqual([409, 'already_decided']);
  await testbed.idle();
  await expectBooks(id, 0, { stores: 1200, [rider.id]: -1200 });
  expect(await refundsOf(id)).toMatchObject([{ amount: 23_000 }]);
});

test('only an operator decides, only on an undelivered order, and for no more than the usual pay', async () => {
  const shop = await shopWithTerms();
  const [{ id }, underWay] = [await failed(shop), await onTheWay(shop)];
  for (const caller of [shop.customer, shop.store])
    expect((await resolve(id, { fault: 'platform' }, caller)).status).toBe(403);
  expect(await refusal(resolve(underWay.id, { fault: 'store' }))).toEqual([409, 'not_undelivered']);
  expect(await refusal(resolve(id, { fault: 'store', riderPay: 3001 }))).toEqual([422, 'exceeds_rider_pay']);
  expect(await refusal(nameFault(id, { fault: 'store' }))).toEqual([409, 'undelivered']);
  await settles(id, { state: 'HOLD', fault: null });
});

test("the customer's fault ends the order, so nobody can cancel or refund it afterwards", async () => {
  const shop = await shopWithPickup();
  const { id } = await uncollected(shop);
  for (const verb of ['not-collected', 'hand-over']) {
    expect(await refusal(shop.store.send('POST', `/api/tickets/${id}/${verb}`))).toEqual([409, 'not_collected']);
  }
  await resolve(id, { fault: 'customer' });
  expect(await refusal(operator.send('POST', `/api/orders/${id}/cancel`))).toEqual([409, 'order_ended']);
  const asking = shop.customer.send('POST', `/api/orders/${id}/refunds`, { reason: 'I never had it' });
  expect(await refusal(asking)).toEqual([409, 'not_delivered']);
  await expectBooks(id, 20_000, { ...USUAL_SALE, card_receipts: 20_000 });
});

test('an undelivered order that is cancelled instead has its fault named as wasted food', async () => {
  const { id, rider } = await failed(await shopWithTerms());
  await operator.post(`/api/orders/${id}/cancel`);
  await testbed.idle();
  expect(await refusal(resolve(id, { fault: 'customer' }))).toEqual([409, 'order_canceled']);
  expect((await nameFault(id, { fault: 'store' })).status).toBe(200);
  await expectBooks(id, 0, { stores: 3000, [rider.id]: -3000 });
});

test("erasure takes an undelivered order's address, and leaves its fault to be named", async () => {
  const shop = await shopWithTerms();
  const { id, rider } = await onTheWay(shop, { phone: '+82 2 555 0100', riderNote: 'Ring twice' });
  await shop.customer.delete(`/api/consumers/${shop.customer.id}`);
  await clock.advance('1m');
  expect((await rider.get(`/api/deliveries/${id}`)).address).toBe(ADDRESS);
  await rider.post(`/api/deliveries/${id}/fail`, { reason: 'customer_absent' });
  await clock.advance('1m');
  await reads(`/api/orders/${id}`, { stage: 'undelivered', address: null, phone: null, riderNote: null });
  await resolve(id, { fault: 'customer' });
  await expectBooks(id, 23_000, { ...USUAL_SALE, card_receipts: 23_000, [rider.id]: -3000 });
});

test('the words of an earlier cancel are not given as the reason why it was not delivered', async () => {
  const { id } = await onTheWay(await shopWithTerms());
  await testbed.replica('order').db.run`update orders set remarks = '{"cancel": "Too slow"}' where id = ${id}`;
  await operator.post(`/api/deliveries/${id}/fail`, { reason: 'customer_absent' });
  await reads(`/api/orders/${id}`, { stage: 'undelivered' });
  await resolve(id, { fault: 'platform' });
  await reads(`/api/orders/${id}`, { state: 'CANCELED', reason: 'undelivered', reasonText: null });
});
