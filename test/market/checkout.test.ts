import fc from 'fast-check';
import pLimit from 'p-limit';
import { onCard } from '../support/card-processor.ts';
import { eventually } from '../support/eventually.ts';
import { delivered, ready } from '../support/lifecycle.ts';
import { settles, shopWithTerms } from '../support/settlement.ts';
import { breakWrites, operator, reads, sql } from '../support/stack.ts';

const option = (id, price) => ({ id, name: id, price });
const optionGroups = [
  { id: 'size', name: 'Size', min: 1, max: 1, options: [option('small', 0), option('large', 1500)] },
  {
    id: 'extras',
    name: 'Extras',
    min: 0,
    max: 2,
    options: [option('egg', 333), option('tofu', 701), option('lime', 0)],
  },
];
const items = [
  { id: 'rice', name: 'Rice', price: 10_000, taxBp: 1000, optionGroups: ['size', 'extras'] },
  { id: 'tea', name: 'Tea', price: 2000, taxBp: 500 },
];
const rice = (...options) => ({ itemId: 'rice', quantity: 1, options });
const tea = { itemId: 'tea', quantity: 1 };

/** A shop with options, once the order service's copy has them and these rules. */
async function restaurant(rules = {}, options = {}) {
  const shop = await shopWithTerms(options);
  const path = `/api/stores/${shop.store.id}`;
  await shop.store.put(path, { ...shop.profile, ...rules });
  await shop.store.put(`${path}/menu`, { items, optionGroups });
  await eventually(async () =>
    expect(await sql('order', 'select from option_group_copies where store_id = $1', [shop.store.id])).toHaveLength(2),
  );
  const checkout = (changes) => shop.checkout({ lines: [rice('small')], ...changes });
  const quote = (changes) => shop.customer.post('/api/quotes', checkout(changes));

  /** Gives the problem, once a quote has listed it and a checkout has been refused with it. */
  async function refusal(changes) {
    const { problems } = await quote(changes);
    const { status, body } = await shop.customer.send('POST', '/api/orders', checkout(changes));
    expect(body).toMatchObject({ code: problems[0].code, detail: problems[0].detail, problems });
    return { status, ...problems[0] };
  }
  return { ...shop, path, quote, refusal };
}

test('the quote, the order, the card and the receipt agree', async () => {
  const zones = [{ postcodes: ['06'], deliveryFee: 2501 }];
  const shop = await restaurant(
    { zones, pickup: true },
    { stock: null, coupon: { amount: 3001, uses: 99, storeShareBp: 5000 } },
  );
  await delivered(shop, { lines: [{ ...tea, quantity: 999 }], postcode: '06000' });
  await reads(`/api/consumers/${shop.customer.id}`, { points: 19_980 });
  const priceOf = { rice: 10_000, tea: 2000, small: 0, large: 1500, egg: 333, tofu: 701, lime: 0 };

  const quantity = fc.integer({ min: 1, max: 3 });
  const chosen = fc.tuple(
    fc.constantFrom('small', 'large'),
    fc.shuffledSubarray(['egg', 'tofu', 'lime'], { maxLength: 2 }),
  );
  const line = fc.oneof(
    fc.record({ itemId: fc.constant('tea'), quantity }),
    fc.record({
      itemId: fc.constant('rice'),
      quantity,
      options: chosen.map((it) => it.flat()),
      note: fc.constantFrom(undefined, 'Mild'),
    }),
  );
  const baskets = fc.record({
    lines: fc.array(line, { minLength: 2, maxLength: 5 }),
    couponCode: fc.constantFrom(undefined, shop.couponCode.toLowerCase()),
    points: fc.nat(250),
    way: fc.oneof(
      fc.constant({ fulfilment: 'pickup', address: undefined }),
      fc.record({ postcode: fc.constant('06-123'), tip: fc.nat(3000) }),
    ),
  });

  async function check({ way, ...basket }) {
    const { problems, ...quoted } = await shop.quote({ ...basket, ...way });
    const food = basket.lines.reduce(
      (sum, it) => sum + it.quantity * [it.itemId, ...(it.options ?? [])].reduce((unit, id) => unit + priceOf[id], 0),
      0,
    );
    const total = food - (basket.couponCode ? 3001 : 0) - basket.points + (way.postcode ? 2501 + way.tip : 0);
    expect([problems, quoted.total]).toEqual([[], total]);

    const { id } = await shop.approved({ ...basket, ...way, expectedTotal: total });
    expect((await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 600 })).lines).toEqual(quoted.lines);
    await reads(`/api/payments/${id}`, { state: 'CAPTURED', captured: total });
    expect(await onCard(id)).toEqual({ held: 0, charged: total });
    const receipt = await shop.customer.get(`/api/orders/${id}`);
    expect(receipt).toMatchObject(quoted);
    const sum = (list, name) => list.reduce((all, it) => all + it[name], 0);
    expect([sum(receipt.lines, 'total'), sum(receipt.taxes, 'amount')]).toEqual([food, food - receipt.discount]);
  }
  // All at once, they could wait so long for the store's stock that checkout sheds one.
  await pLimit(4).map(fc.sample(baskets, { seed: 20_270_101, numRuns: 24 }), check);
});

test('two sizes of one dish are two lines, and share its stock', async () => {
  const shop = await restaurant({}, { stock: 3 });
  const both = [rice('small'), rice('large')];
  const { id, lines } = await shop.approved({ lines: both });
  expect(lines).toMatchObject([{ price: 10_000 }, { price: 11_500, options: [{ id: 'large', price: 1500 }] }]);
  expect(await shop.customer.get(`/api/stock/${shop.store.id}`)).toEqual({ items: [{ itemId: 'rice', available: 1 }] });
  expect(await shop.refusal({ lines: both })).toMatchObject({
    status: 409,
    detail: 'Rice is nearly sold out: 1 left.',
  });

  const revise = (body) => shop.customer.send('POST', `/api/orders/${id}/revise`, body);
  expect((await revise({ lines: [{ itemId: 'rice', quantity: 1 }] })).body.errors).toMatchObject([
    { field: 'lines.0.itemId' },
  ]);
  const swap = [
    { lineId: lines[0].lineId, quantity: 0 },
    { ...rice('small', 'egg'), quantity: 2, note: 'Runny' },
  ];
  expect((await revise({ lines: swap, expectedTotal: 1 })).body).toMatchObject({ code: 'total_changed' });
  await revise({ lines: swap, expectedTotal: 35_166 });
  const revised = await reads(`/api/orders/${id}`, {
    state: 'APPROVED',
    lines: [lines[1], { price: 10_333, note: 'Runny' }],
  });
  expect((await shop.store.get(`/api/tickets/${id}`)).lines).toEqual(revised.lines);
  expect((await shop.left()).available).toBe(0);
});

test('a quote lists what a checkout is refused for, and neither takes anything', async () => {
  const zones = [{ postcodes: ['06'], deliveryFee: 0 }];
  const shop = await restaurant({ zones, minimumOrder: 5000 });
  const cases = [
    [
      { lines: [rice()] },
      { status: 422, code: 'invalid_options', detail: 'Rice takes exactly 1 of "Size".', field: 'lines.0' },
    ],
    [
      { lines: [rice('small'), { ...tea, options: ['egg'] }] },
      { status: 422, code: 'invalid_options', field: 'lines.1' },
    ],
    [{ lines: [tea] }, { status: 422, code: 'below_minimum_order', minimum: 5000 }],
    [{ postcode: '07000' }, { status: 422, code: 'outside_delivery_area', field: 'postcode' }],
    [{ postcode: undefined }, { status: 422, code: 'outside_delivery_area' }],
    [{ fulfilment: 'pickup' }, { status: 422, code: 'pickup_unavailable' }],
    [{ points: 9301 }, { status: 422, code: 'below_minimum_charge', minimum: 700 }],
    [{ couponCode: 'NONE' }, { status: 422, code: 'unknown_coupon', field: 'couponCode' }],
  ];
  for (const [changes, problem] of cases)
    expect(await shop.refusal({ postcode: '06000', couponCode: undefined, ...changes })).toMatchObject(problem);
  for (const points of [9300, 10_000]) expect((await shop.quote({ postcode: '06000', points })).problems).toEqual([]);
  expect((await shop.quote({ postcode: '06000', couponCode: shop.couponCode })).discount).toBe(5000);
  expect(await shop.left()).toEqual({ available: 1000, reserved: 0, usesLeft: 3 });
  expect((await shop.customer.get('/api/orders')).items).toEqual([]);
});

test('a dish that is marked sold out is refused, and is on sale again even while the copy is behind', async () => {
  const shop = await restaurant();
  const mark = (soldOut) => shop.store.patch(`${shop.path}/menu/items/rice`, { soldOut });
  await mark(true);
  await eventually(async () => expect((await shop.quote()).problems).not.toEqual([]));
  expect(await shop.refusal()).toMatchObject({ status: 409, code: 'sold_out', detail: 'Rice is sold out.' });

  const mend = await breakWrites('order', 'menu_copies', `store_id = '${shop.store.id}'`);
  await mark(false);
  expect((await shop.approved({ lines: [rice('small')] }).finally(mend)).total).toBe(13_000);
});

test('a quote says that a store is closed, and its order is rejected', async () => {
  const shop = await restaurant({ open: false });
  expect((await shop.quote()).problems).toMatchObject([{ code: 'store_closed' }]);
  await reads(`/api/orders/${(await shop.place({ lines: [tea] })).id}`, { state: 'REJECTED', reason: 'store_closed' });
});

test('a pickup order has no fee, tip, address or rider, and is delivered when the store hands it over', async () => {
  const shop = await restaurant({ pickup: true });
  const pickup = { lines: [rice('small')], fulfilment: 'pickup', address: undefined };
  const errorsOf = async (changes) =>
    (await shop.customer.send('POST', '/api/orders', shop.checkout(changes))).body.errors;
  expect(await errorsOf({ ...pickup, tip: 500 })).toMatchObject([{ field: 'tip' }]);
  expect(await errorsOf({ ...pickup, fulfilment: 'delivery' })).toMatchObject([{ field: 'address' }]);

  const { id } = await ready(shop, pickup);
  await shop.store.post(`/api/tickets/${id}/hand-over`);
  await reads(`/api/orders/${id}`, { stage: 'delivered', deliveryFee: 0, total: 10_000, pointsEarned: 100 });
  await settles(id, { state: 'READY' });
  expect((await operator.send('GET', `/api/deliveries/${id}`)).status).toBe(404);
});
