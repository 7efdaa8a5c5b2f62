import { eventually } from '../../../../test/support/eventually.ts';
import { NET, refundOf, withRefunds } from '../../../../test/support/settlement-facts.ts';
import { useSettlement } from '../../../../test/support/settlement-replicas.ts';

const world = useSettlement();
const leave = (available) => world.control('balance', new URLSearchParams({ available }));
const sentTo = async () => (await world.transfers()).map(({ destination }) => destination.slice('acct_'.length)).sort();
const waiting = { state: 'PENDING', waitingReason: 'insufficient_funds' };

/** Has the job look at the balance, as it does by itself after a while. */
async function lookAgain(replica) {
  await replica.db.run`update funds_check set at = 'epoch'`;
  replica.service.wake('retry-unfunded');
}

/** `b` has been owed longest, and is owed most. Then come `c` and `a`. */
async function withThreeStores() {
  const replica = await world.start();
  for (const id of ['a', 'b', 'c']) await replica.setTerms(id);
  const days = [
    ['a', 4],
    ['b', 1],
    ['b', 5],
    ['c', 3],
  ];
  await world.deliver(
    replica,
    ...days.map(([storeId, day]) => ({ storeId, deliveredAt: `2020-01-0${day}T12:00:00Z` })),
  );
  return replica;
}

test('a run sends what is available, longest owed first, and the rest goes out when the funds are there', async () => {
  const replica = await withThreeStores();
  await leave(3 * NET + 5);
  const run = await replica.run();
  expect(run).toMatchObject({ paid: 3 * NET, unfundedAmount: NET, failedAmount: 0 });
  expect(await sentTo()).toEqual(['b', 'c']);
  await replica.reads('/waiting-payouts', { items: [{ storeId: 'a', ...waiting }] });
  expect(await replica.gauge('tiffin_unfunded_payout_amount')).toMatchObject([{ value: NET }]);
  expect((await replica.run()).payouts).toEqual([]);

  await leave(NET);
  await replica.reads(`/runs/${run.id}`, { paid: 4 * NET, unfundedAmount: 0 });
  expect(await sentTo()).toEqual(['a', 'b', 'c']);
});

test('a small payout does not pass one that has been owed longer', async () => {
  const replica = await withThreeStores();
  await leave(NET);
  expect((await replica.run()).payouts).toMatchObject([waiting, waiting, waiting]);
  expect(await sentTo()).toEqual([]);
});

test('two replicas spend the same funds once, on more payouts than one step takes', async () => {
  const [one, two] = await Promise.all([world.start(), world.start()]);
  const stores = Array.from({ length: 230 }, (_, n) => `s${n}`);
  await Promise.all(stores.map((id) => one.setTerms(id)));
  await world.deliver(one, ...stores.map((storeId) => ({ storeId })));
  await leave(110 * NET);
  await Promise.all([one.run(), two.run()]);
  await eventually(async () => {
    await lookAgain(one);
    expect(
      await one.db.all`select state, funds, count(*), max(refusals) from payouts group by 1, 2 order by 1`,
    ).toEqual([
      { state: 'PAID', funds: null, count: 110, max: 0 },
      { state: 'PENDING', funds: 'lacking', count: 120, max: 0 },
    ]);
  });
  expect(new Set(await sentTo()).size).toBe(110);
});

test('a transfer that Stripe refuses for lack of funds waits too, and is sent once under a new key', async () => {
  const { replica } = await world.withOneOrder();
  await world.control('faults', { errorsBeforeWrite: 1 });
  const run = await replica.post('/runs');
  const { items } = await replica.reads('/api/outside-calls/settlement', { items: [{ name: 'transfer' }] });
  await leave(0);
  await replica.post(`/api/outside-calls/settlement/${items[0].id}/release`);
  expect((await replica.done(run)).payouts).toMatchObject([waiting]);
  await leave(NET);
  await lookAgain(replica);
  await replica.reads(`/runs/${run.id}`, { paid: NET });
  expect(await sentTo()).toEqual(['a']);
});

test("a waiting payout does not go to the store's old account", async () => {
  const { replica } = await world.withOneOrder();
  await leave(0);
  const run = await replica.run();
  await replica.setTerms('a', { payoutAccount: 'acct_new' });
  await leave(NET);
  await lookAgain(replica);
  await replica.reads(`/runs/${run.id}`, { payouts: [{ state: 'FAILED', failure: 'account_changed' }] });
  await replica.run();
  expect(await sentTo()).toEqual(['new']);
});

test.each([
  [
    'a dispute',
    ({ replica, order }) => replica.receive([world.eventOf({ ...order, version: 4, disputed: true }, 'DisputeOpened')]),
  ],
  ["an operator's hold", ({ replica, path }) => replica.post(`${path}/hold`, { reason: 'Fraud check' })],
])('%s keeps back an order whose payout still waits, and the next run pays the others', async (_, hold) => {
  const sold = await world.withOneOrder();
  const { replica } = sold;
  await world.deliver(replica, {});
  await leave(0);
  const run = await replica.run();
  await hold(sold);
  await leave(2 * NET);
  await lookAgain(replica);
  await replica.reads(`/runs/${run.id}`, { payouts: [{ state: 'FAILED', failure: 'order_held' }] });
  expect(await replica.run()).toMatchObject({ paid: NET, heldOrders: 1 });
});

test('a debt comes off a payout that still waits, and cannot be written off meanwhile', async () => {
  const { replica, order } = await world.withOneOrder();
  await leave(0);
  const run = await replica.run();
  // Only the job's next look at the balance withdraws the payout.
  await replica.db.run`update funds_check set at = now()`;
  await replica.db.run`update payouts set claimed_at = now() - interval '1 hour'`;
  await replica.receive([world.eventOf(withRefunds(order, refundOf(7000, 'SUCCEEDED')), 'RefundSucceeded')]);
  await expect(replica.post('/stores/a/write-off', { reason: 'Gone' })).rejects.toThrow('payout_pending');
  await leave(NET);
  await lookAgain(replica);
  await replica.reads(`/runs/${run.id}`, { payouts: [{ failure: 'new_debt' }] });
  expect(await replica.run()).toMatchObject({ paid: NET - 5565 });
});

test('a payout that a restored database has as waiting is not sent again', async () => {
  const { replica } = await world.withOneOrder();
  await leave(0);
  const run = await replica.run();
  const restore = await world.backUp();
  await leave(2 * NET);
  for (const after of [restore, world.stopAll]) {
    const next = await world.start();
    await lookAgain(next);
    await next.reads(`/runs/${run.id}`, { paid: NET });
    await after();
  }
  expect(await sentTo()).toEqual(['a']);
});

test('a payout that waits is not sent once its account is taken away, and runs then pass the store over', async () => {
  const { replica } = await world.withOneOrder();
  await world.control('balance', new URLSearchParams({ available: '0' }));
  const waiting = await replica.run();
  await replica.setTerms('a', { payoutAccount: null });
  await world.control('balance', new URLSearchParams({ available: '100000' }));
  expect(await replica.run()).toMatchObject({ payouts: [] });
  await replica.reads(`/runs/${waiting.id}`, { payouts: [{ state: 'FAILED', failure: 'account_changed' }] });
  expect((await replica.run()).skippedPayees).toEqual([
    { storeId: 'a', riderId: null, reason: 'no_account', amount: NET },
  ]);

  await replica.setTerms('a', { payoutAccount: 'acct_new' });
  await replica.run();
  expect(await sentTo()).toEqual(['new']);
});
