import { eventually } from '../../../../test/support/eventually.ts';
import { NET, orderFacts } from '../../../../test/support/settlement-facts.ts';
import { amounts, captureOf, useSettlement } from '../../../../test/support/settlement-replicas.ts';
import { Stripe } from '@tiffin/stripe';
import { stripe } from '../stripe.ts';

const world = useSettlement();
const { deliver, withOneOrder } = world;

const CALLS = '/api/outside-calls/settlement';
const sent = async () => (await world.transfers()).map(({ amount }) => amount).reverse();
const byHand = () => world.stripe.transfers.create({ amount: NET, currency: 'krw', destination: 'acct_a' });
const held = async (replica, round = 1) => (await replica.reads(CALLS, { items: [{ held: true, round }] })).items[0];
const tryNow = (replica) => replica.db.run`update kit.outside_calls set due_at = now()`;

async function release(replica, { id }) {
  await replica.post(`${CALLS}/${id}/release`);
  await tryNow(replica);
}

/** A run whose one transfer met a 500, and was not carried out. */
async function withHeldTransfer() {
  const { replica } = await withOneOrder();
  await world.control('faults', { errorsBeforeWrite: 1 });
  const run = await replica.post('/runs');
  return { replica, run, call: await held(replica) };
}

describe('a held transfer', () => {
  test('stops no later run, and is sent once an operator releases it', async () => {
    const { replica, run, call } = await withHeldTransfer();
    await replica.setTerms('b');
    await deliver(replica, { subtotal: 10_000, total: 13_000 }, { storeId: 'b' });
    expect((await replica.run()).payouts).toMatchObject([
      { storeId: 'a', amount: 9142, state: 'PAID' },
      { storeId: 'b', amount: NET, state: 'PAID' },
    ]);
    expect(await replica.get(`/runs/${run.id}`)).toMatchObject({ state: 'RUNNING', payouts: [{ state: 'PENDING' }] });

    await release(replica, call);
    expect((await replica.done(run)).payouts).toMatchObject([{ state: 'PAID' }]);
    expect(await sent()).toHaveLength(3);
    expect(await replica.get('/stores/a')).toMatchObject({ balance: 0, holdReason: null });
  });

  test('stays pending if the store is paid by hand, and is not sent when it is released', async () => {
    const { replica, run, call } = await withHeldTransfer();
    const { id } = await byHand();
    await replica.db.run`update kit.outside_calls set created_at = created_at - interval '1 hour'`;
    await replica.run();
    await replica.post(`/unknown-transfers/${id}/resolve`, { resolution: 'book' });
    const { attempts } = await held(replica);
    await eventually(async () => {
      await tryNow(replica);
      expect((await held(replica)).attempts).toBeGreaterThan(attempts + 1);
    });

    await release(replica, call);
    expect((await replica.done(run)).payouts).toMatchObject([{ failure: 'overtaken_by_later_transfer' }]);
    expect(amounts(await replica.run())).toEqual([]);
    expect([await sent(), (await replica.get('/stores/a')).balance]).toEqual([[NET], 0]);
  });

  test('is sent after a transfer that its amount allows for', async () => {
    const { replica } = await withOneOrder();
    const { id } = await byHand();
    await deliver(replica, {});
    await replica.run();
    await replica.post(`/unknown-transfers/${id}/resolve`, { resolution: 'book' });
    await world.control('faults', { errorsBeforeWrite: 1 });
    const run = await replica.post('/runs');
    await release(replica, await held(replica));
    expect((await replica.done(run)).payouts).toMatchObject([{ amount: NET, state: 'PAID' }]);
  });

  test.each([1, 2])('is what becomes of one that is overtaken after it was sent in round %i', async (round) => {
    const { replica, run, call } = await withHeldTransfer();
    if (round === 2) {
      await world.control('faults', { errorsBeforeWrite: 1 });
      await release(replica, call);
      await held(replica, 2);
    }
    await byHand();
    // As if the process had died before it could store the hold.
    await replica.db.run`
      update kit.outside_calls set held_because = null, created_at = now() - interval '1 hour', due_at = now()`;
    await replica.reads(CALLS, { items: [{ reason: expect.stringContaining('does not allow for') }] });
    expect((await replica.get(`/runs/${run.id}`)).payouts).toMatchObject([{ state: 'PENDING' }]);
  });

  test('that Stripe has made twice holds its store for the second', async () => {
    const { replica, run } = await withHeldTransfer();
    const [{ id }] = (await replica.get(`/runs/${run.id}`)).payouts;
    await world.stopAll();
    const params = { amount: NET, currency: 'krw', destination: 'acct_a', transfer_group: id };
    const [first, second] = [await world.stripe.transfers.create(params), await world.stripe.transfers.create(params)];
    const next = await world.start();
    await next.run();
    expect((await next.done(run)).payouts).toMatchObject([{ transferId: first.id }]);
    expect((await next.get('/unknown-transfers')).items).toMatchObject([{ id: second.id }]);
  });
});

describe('special currencies', () => {
  beforeEach(async () => {
    for (const currency of ['isk', 'kwd'])
      await world.control('balance', new URLSearchParams({ currency, available: '9000000' }));
  });

  test('ISK is sent in hundredths, and read back in crowns', async () => {
    const { replica } = await withOneOrder({ TIFFIN_CURRENCY: 'ISK' });
    const [{ transferId }] = (await replica.run()).payouts;
    expect(await sent()).toEqual([NET * 100]);
    await world.stripe.transfers.createReversal(transferId, { amount: 28_400 });
    await replica.run();
    expect((await replica.get('/stores/a')).balance).toBe(284);
  });

  test('KWD is paid in tens, and the rest is carried forward', async () => {
    const { replica, path } = await withOneOrder({ TIFFIN_CURRENCY: 'KWD' });
    const [{ id }] = (await replica.run()).payouts;
    expect((await replica.get(`/stores/a/statement?payoutId=${id}`)).items).toMatchObject([
      { kind: 'sale', net: NET },
      { kind: 'carried_forward', net: -4, reference: id },
    ]);
    expect([(await replica.get(path)).state, (await replica.get('/stores/a')).balance]).toEqual(['COMPLETED', 4]);
    expect(amounts(await replica.run())).toEqual([]);
    await deliver(replica, {}, {});
    await replica.run();
    expect([await sent(), (await replica.get('/stores/a')).balance]).toEqual([[18_280, 36_570], 2]);
  });
});

test('what one of several transfers fails to pay is paid by the next run', async () => {
  const replica = await world.start();
  await replica.setTerms('a', { commissionBp: 0 });
  await deliver(replica, { subtotal: 250_000_000, total: 250_003_000 });
  await world.control('faults', { forbidWrites: 1 });
  const { payouts } = await replica.run();
  expect(amounts({ payouts })).toEqual([99_999_999, 99_999_999, 50_000_002]);
  const failed = payouts.filter(({ state }) => state === 'FAILED');
  expect(failed).toHaveLength(1);
  expect(amounts(await replica.run())).toEqual(amounts({ payouts: failed }));
  expect((await sent()).reduce((sum, amount) => sum + amount)).toBe(250_000_000);
});

test('a restored payout is not sent after its store was paid at another account', async () => {
  const { replica, run, call } = await withHeldTransfer();
  const metadata = { storeId: 'a' };
  await world.stripe.transfers.create({ amount: NET, currency: 'krw', destination: 'acct_new', metadata });
  await replica.db.run`update kit.outside_calls set created_at = created_at - interval '1 hour'`;
  await release(replica, call);
  expect((await replica.done(run)).payouts).toMatchObject([{ failure: 'overtaken_by_later_transfer' }]);
  expect(await sent()).toEqual([NET]);
});

test('a transfer whose look-up is forbidden is held, with the reason', async () => {
  const { replica } = await withOneOrder();
  const { transfers } = stripe(replica.service);
  const forbidden = new Stripe.errors.StripePermissionError({ statusCode: 403, message: 'No rights' });
  world.beforeAnswer = () => (transfers.list = () => ({ autoPagingToArray: () => Promise.reject(forbidden) }));
  await replica.post('/runs');
  try {
    expect(await held(replica)).toMatchObject({ reason: expect.stringContaining('No rights') });
  } finally {
    delete transfers.list;
  }
});

test('a refund by hand holds its order, though a run found it before the order was heard of', async () => {
  const replica = await world.start();
  await replica.setTerms('a');
  const order = orderFacts();
  const charge = { amount: 23_000, currency: 'krw', payment_method: 'pm_card_visa', confirm: true };
  const intent = await world.stripe.paymentIntents.create({ ...charge, metadata: { orderId: order.orderId } });
  await world.stripe.refunds.create({ payment_intent: intent.id });
  await replica.run();

  // A later run no longer lists it.
  const { refunds } = stripe(replica.service);
  refunds.list = async () => ({ data: [], has_more: false });
  await replica.receive([captureOf(order), world.eventOf(order)]);
  const run = await replica.run().finally(() => delete refunds.list);
  expect([amounts(run), (await replica.get(`/orders/${order.orderId}`)).holds]).toEqual([[], ['awaiting_fault']]);
});
