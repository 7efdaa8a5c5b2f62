import { eventually } from '../support/eventually.ts';
import { cooking, delivered, refund } from '../support/lifecycle.ts';
import { caughtUpWith, shopWithTerms } from '../support/settlement.ts';
import { breakWrites, letParkedThrough, operator, reads, sql, tiffin } from '../support/stack.ts';

const list = (query) => operator.get(`/api/backoffice/orders?${new URLSearchParams(query)}`);

/** One read, after waiting only until the list says that it is fresh enough. */
function freshList(query) {
  const since = Date.now();
  return eventually(async () => {
    const answer = await list(query);
    expect(Date.parse(answer.asOf)).toBeGreaterThanOrEqual(since);
    return answer;
  });
}

async function held(shop, quantity) {
  const { id } = await shop.approved({ lines: [{ itemId: 'rice', quantity }] });
  await reads(`/api/settlement/orders/${id}`, { state: 'OPEN' });
  return (await operator.post(`/api/settlement/orders/${id}/hold`, { reason: 'Check' })).orderId;
}

test('an order is one row with four separate states, and filters find it by any of them', async () => {
  const shop = await shopWithTerms();
  const storeId = shop.store.id;
  const [done, wasted, declined] = await Promise.all([
    delivered(shop),
    cooking(shop),
    shop.place({ paymentMethod: 'pm_card_chargeDeclined' }),
  ]);
  await operator.post(`/api/orders/${wasted.id}/cancel`);
  const rows = [
    [done, { state: 'APPROVED', payment: 'CAPTURED', cooking: 'READY', delivery: 'DELIVERED', settlement: 'READY' }],
    [wasted, { state: 'CANCELED', payment: 'REFUNDED', cooking: 'WASTED', delivery: 'CANCELED', settlement: 'HOLD' }],
    [declined, { state: 'REJECTED', payment: 'DECLINED', settlement: 'CANCELED' }],
  ];
  for (const [{ id: orderId }, states] of rows) {
    const row = { orderId, storeName: 'Test Kitchen', storeOpen: true, heldAmount: orderId === wasted.id ? 18_284 : 0 };
    for (const [name, state] of Object.entries(states)) {
      await eventually(async () =>
        expect((await list({ storeId, [name]: state })).items).toMatchObject([{ ...row, ...states }]),
      );
    }
  }
  const today = new Date().toLocaleDateString('sv', { timeZone: 'Asia/Seoul' });
  const count = async (period) => (await list({ storeId, ...period })).items.length;
  const periods = [{ from: '2020-01-01', to: today }, { to: '2020-01-01' }, { from: new Date().toISOString() }];
  expect(await Promise.all(periods.map(count))).toEqual([3, 0, 0]);
  expect((await shop.store.send('GET', '/api/backoffice/orders')).status).toBe(403);
});

test('held settlements of open stores come largest first, in pages that a change does not shift', async () => {
  const shop = await shopWithTerms();
  const ids = await Promise.all([3, 1, 2, 2, 5].map((quantity) => held(shop, quantity)));
  const query = { storeId: shop.store.id, storeOpen: true, settlement: 'HOLD', sort: '-heldAmount', limit: 3 };
  const first = await freshList(query);
  expect(first.items.map(({ heldAmount }) => heldAmount)).toEqual([45_710, 27_426, 18_284]);

  await operator.post(`/api/settlement/orders/${ids[4]}/release`);
  const second = await freshList({ ...query, cursor: first.next });
  expect([second.items.map(({ heldAmount }) => heldAmount), second.next]).toEqual([[18_284, 9142], null]);
  expect(new Set([...first.items, ...second.items].map(({ orderId }) => orderId))).toEqual(new Set(ids));

  await shop.store.put(`/api/stores/${shop.store.id}`, { ...shop.profile, open: false });
  expect((await freshList(query)).items).toEqual([]);
  expect((await list({ ...query, storeOpen: false, limit: 50 })).items).toHaveLength(4);
});

test('asOf stays before a change that the read model has not applied', async () => {
  const shop = await shopWithTerms();
  const { id } = await shop.approved();
  await reads(`/api/backoffice/orders?storeId=${shop.store.id}`, { items: [{ settlement: 'OPEN' }] });
  const mend = await breakWrites('backoffice', 'orders', `order_id = '${id}' and settlement = 'HOLD'`);
  try {
    await operator.post(`/api/settlement/orders/${id}/hold`, { reason: 'Check' });
    const changedBy = Date.now();
    const answer = await reads(`/api/backoffice/orders?storeId=${shop.store.id}`, {
      behind: expect.arrayContaining(['settlement']),
    });
    expect(answer.items).toMatchObject([{ settlement: 'OPEN' }]);
    expect(Date.parse(answer.asOf)).toBeLessThan(changedBy);
  } finally {
    await mend();
    await letParkedThrough('backoffice', id);
  }
  expect((await freshList({ storeId: shop.store.id })).items).toMatchObject([{ settlement: 'HOLD' }]);
});

test("an order's detail is its owners' own answers, and the top stores have their cancellation rates", async () => {
  const shop = await shopWithTerms();
  const small = { lines: [{ itemId: 'tea', quantity: 1 }] };
  const [{ id }, canceled] = await Promise.all([
    delivered(shop, { lines: [{ itemId: 'tea', quantity: 999 }] }),
    shop.approved(small),
    shop.approved(small),
    shop.approved(small),
    shop.place({ ...small, paymentMethod: 'pm_card_chargeDeclined' }),
  ]);
  await shop.customer.post(`/api/orders/${canceled.id}/cancel`);
  const { net } = await reads(`/api/settlement/orders/${id}`, { state: 'READY' });
  await operator.post('/api/settlement/runs');
  await reads(`/api/backoffice/orders/${id}`, {
    order: { stage: 'delivered' },
    sagas: [{ phase: 'completed' }],
    payment: { state: 'CAPTURED' },
    ticket: { state: 'READY' },
    delivery: { state: 'DELIVERED' },
    settlement: { state: 'COMPLETED' },
    unavailable: [],
  });
  const top = { storeId: shop.store.id, storeName: 'Test Kitchen', payout: net, orders: 4, canceled: 1 };
  await reads('/api/backoffice/top-stores', { items: expect.arrayContaining([{ ...top, cancellationRate: 0.25 }]) });
  expect((await operator.get('/api/backoffice/top-stores?month=2020-01')).items).toEqual([]);
  expect((await operator.send('GET', `/api/backoffice/orders/${crypto.randomUUID()}`)).status).toBe(404);
  expect((await operator.get('/api/operator-actions/settlement')).items[0]).toMatchObject({
    operator: 'tests',
    path: '/api/settlement/runs',
  });
});

test('a rebuild under load equals what was projected live, and repairs the copy of a menu', async () => {
  const shop = await shopWithTerms();
  const storeId = shop.store.id;
  const [first] = await Promise.all([delivered(shop), cooking(shop), held(shop, 1), shop.menuIsCopied()]);
  await refund(shop, first.id, 7000, 'store');
  await caughtUpWith(first.id);
  await reads(`/api/settlement/orders/${first.id}`, { state: 'READY' });
  await operator.post('/api/settlement/runs');
  await reads(`/api/settlement/orders/${first.id}`, { state: 'COMPLETED' });

  async function model() {
    await freshList({ storeId });
    const rows = (table) =>
      sql(
        'backoffice',
        `select (select jsonb_object_agg(key, value) from jsonb_each(to_jsonb(it)) where key not like '%version_at') as row from ${table} as it where store_id = $1 order by 1`,
        [storeId],
      );
    return { orders: await rows('orders'), payouts: await rows('payouts') };
  }
  async function damageAndRebuild() {
    await sql('backoffice', `delete from orders where store_id = $1 and order_id <> $2`, [storeId, first.id]);
    await sql('backoffice', `update orders set payment = 'VOIDED', payment_version = 99 where order_id = $1`, [
      first.id,
    ]);
    await sql('backoffice', 'delete from payouts where store_id = $1', [storeId]);
    await sql('order', `update menu_copies set price = 1, version = 99 where store_id = $1`, [storeId]);
    expect(await tiffin('rebuild')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/backoffice +order\.orders +[1-9]/),
    });
  }

  const live = await model();
  await damageAndRebuild();
  expect([await model(), live.payouts.length]).toEqual([live, 1]);
  expect((await shop.approved()).subtotal).toBe(20_000);

  // Orders that change while a rebuild reads them end as a quiet rebuild has them.
  let rebuilding = true;
  const load = Array.from({ length: 4 }, async () => {
    while (rebuilding) {
      const { id } = await shop.approved();
      await shop.customer.post(`/api/orders/${id}/cancel`);
      await reads(`/api/settlement/orders/${id}`, { state: 'CANCELED' });
      expect((await list({ storeId })).items.length).toBeGreaterThan(0);
    }
  });
  expect((await tiffin('rebuild', 'backoffice').finally(() => (rebuilding = false))).code).toBe(0);
  await Promise.all(load);
  const underLoad = await model();
  await damageAndRebuild();
  expect(await model()).toEqual(underLoad);
  expect((await tiffin('rebuild', 'nothing')).stderr).toContain('not a service that keeps copies');
});
