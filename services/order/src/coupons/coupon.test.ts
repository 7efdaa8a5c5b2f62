import { consumerCommands, kitchenCommands, storeOffer } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import order from '../index.ts';

let testbed, operator;
beforeAll(async () => {
  testbed = await startTestbed([order], { settings: { TIFFIN_STEP_TIMEOUT: '1d' } });
  testbed.answer(storeOffer, () => ({ deliveryFee: 0, items: [{ id: 'rice', name: 'Rice', price: 9000 }] }));
  operator = testbed.as('operator');
});
afterAll(() => testbed.stop());

const TERMS = { amount: 1000, uses: 100, storeShareBp: 0 };
const path = (code) => `/api/coupons/${encodeURIComponent(code)}`;
const checkout = (couponCode, quantity) => ({
  storeId: 'deli',
  lines: [{ itemId: 'rice', quantity }],
  address: '2 Hill Road',
  paymentMethod: 'pm_card_visa',
  couponCode,
});

/** The discount of a new order, or why there is none. A quote says the same first. */
async function use(code, who = 'ann', quantity = 1) {
  const customer = testbed.as('customer', who);
  const quoted = await customer.post('/api/quotes', checkout(code, quantity));
  const { status, body } = await customer.send('POST', '/api/orders', checkout(code, quantity));
  expect(quoted.problems[0]?.code ?? quoted.discount).toBe(body.code ?? body.discount);
  return body.code ? `${status} ${body.code}` : body.discount;
}

test('a new coupon is one use for each customer, which a rejected order gives back', async () => {
  expect(await operator.put(path('ONCE'), TERMS)).toMatchObject({ usesPerConsumer: 1, expiresAt: null });
  expect([await use('ONCE'), await use('ONCE')]).toEqual([1000, '409 coupon_spent']);
  await testbed.reply(consumerCommands.VerifyConsumer, { refusal: 'consumer_barred' });
  await testbed.reply(kitchenCommands.RejectTicket);
  expect([await use('ONCE'), await use('ONCE', 'bo'), await use('ONCE')]).toEqual([1000, 1000, '409 coupon_spent']);
});

test("of one customer's checkouts at once, as many win as the coupon allows", async () => {
  await operator.put(path('TWICE'), { ...TERMS, usesPerConsumer: 2 });
  const send = (code) => testbed.as('customer', 'cy').send('POST', '/api/orders', checkout(code, 1));
  const answers = await Promise.all(['TWICE', 'twice', 'Twice', ' twice', 'TWICE'].map(send));
  expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([202, 202, 409, 409, 409]);
  expect((await operator.get(path('twice'))).usesLeft).toBe(98);
});

test('a coupon has a minimum and an expiry, and a PUT keeps those that it does not name', async () => {
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const limits = { usesPerConsumer: null, minimumSubtotal: 18_000, expiresAt };
  await operator.put(path('BIG'), { ...TERMS, ...limits });
  expect(await operator.put(path('BIG'), TERMS)).toMatchObject(limits);
  expect([await use('BIG'), await use('BIG', 'ann', 2)]).toEqual(['422 coupon_minimum', 1000]);

  await testbed.clock.advance('1h');
  expect(await use('BIG', 'ann', 2)).toBe('422 coupon_expired');
  await operator.put(path('BIG'), { ...TERMS, expiresAt: null });
  expect(await use('BIG', 'ann', 2)).toBe(1000);
});

test.each([
  ['Save10', ['SAVE10', ' save10\t', 'ＳＡＶＥ１０\u3000']],
  ['CAFÉ', ['cafe\u0301']],
  ['Straße', ['STRASSE', 'STRAẞE']],
  ['첫주문', ['첫주문'.normalize('NFD')]],
])('%s is one coupon, however it is typed', async (code, spellings) => {
  await operator.put(path(code), { ...TERMS, usesPerConsumer: null });
  for (const typed of spellings) {
    expect((await operator.put(path(typed), TERMS)).code).toBe(code);
    expect(await use(typed)).toBe(1000);
  }
  expect((await operator.get(path(code))).usesLeft).toBe(100 - spellings.length);
});

test('coupons that version 0.1 stored stay unlimited, and two that differ only in case both stay', async () => {
  await testbed.replica('order').db.run`
    insert into coupons (code, amount, store_share_bp, uses) values ('OLD', 100, 0, 9), ('old', 200, 0, 9)`;
  expect([await use('OLD'), await use('OLD'), await use('old')]).toEqual([100, 100, 200]);
  await testbed.clock.advance('1m');
  expect([100, 200]).toContain(await use('Old'));
  expect((await operator.put(path('OLD'), TERMS)).usesPerConsumer).toBeNull();
});

test('a suspended coupon is refused, even after an edit, and resumes with its counts', async () => {
  await operator.put(path('PAUSE'), TERMS);
  await use('PAUSE');
  await operator.put(`${path('pause')}/standing`, { standing: 'suspended' });
  await operator.put(path('PAUSE'), { ...TERMS, amount: 2000 });
  expect(await use('PAUSE', 'bo')).toBe('422 coupon_suspended');
  expect((await operator.get('/api/coupons?standing=suspended')).items).toMatchObject([{ code: 'PAUSE' }]);
  expect(await operator.put(`${path('PAUSE')}/standing`, { standing: 'active' })).toMatchObject({
    used: 1,
    usesLeft: 99,
  });
  expect([await use('PAUSE'), await use('PAUSE', 'bo')]).toEqual(['409 coupon_spent', 2000]);
  expect((await operator.send('PUT', `${path('NONE')}/standing`, { standing: 'active' })).status).toBe(404);
});

test('of two who create a coupon at once, in any spelling, one is refused', async () => {
  const create = (code) => operator.send('PUT', path(code), TERMS, { 'if-none-match': '*' });
  const answers = await Promise.all([create('FRESH'), create('fresh')]);
  expect(answers.map(({ status }) => status)).toEqual(expect.arrayContaining([200, 412]));
});

test('coupons are searched in any letter case, a page at a time', async () => {
  for (const code of ['ÉTÉ%1', 'ÉTÉ%2', 'ÉTÉ-3']) await operator.put(path(code), TERMS);
  const query = `/api/coupons?limit=1&search=${encodeURIComponent('été%')}`;
  const first = await operator.get(query);
  expect(first.items).toMatchObject([{ code: 'ÉTÉ%1' }]);
  expect(await operator.get(`${query}&cursor=${first.next}`)).toMatchObject({ items: [{ code: 'ÉTÉ%2' }], next: null });
});
