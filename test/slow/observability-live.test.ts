import { eventually } from '../support/eventually.ts';
import { describeWith } from '../support/programs.ts';
import { alerts, metricsIn, panels } from './observability-files.ts';
import { startPrometheus } from './observability-prometheus.ts';
import { cleanUp, run, temporaryFolder, TIFFIN, UpProcess } from './up-process.ts';

const times = (count, action) => Promise.all(Array.from({ length: count }, action));

describeWith(['prometheus'])('a Prometheus that scrapes the CDC stack', () => {
  let prometheus, beforeStart, stack, kafka, processor, settlement, shop;

  const panel = (title) => panels.find((it) => it.title === title);

  /** Waits until the panel's latest values are `expected`, and all its others are 0. */
  const shows = (title, since, expected) =>
    eventually(async () => {
      const latest = (await prometheus.show(panel(title), since)).map(([legend, values]) => [legend, values.at(-1)]);
      expect(Object.fromEntries(latest.filter(([, value]) => value !== 0))).toEqual(expected);
    });

  /** Gives a time after which every target was scraped while nothing was under way. */
  async function quietMoment() {
    await eventually(async () => {
      const busy = [
        'max_over_time(tiffin_consumer_group_lag[2s]) > 0',
        'max_over_time(tiffin_oldest_running_saga_seconds[2s]) > 0',
      ];
      expect((await prometheus.api('query', { query: busy.join(' or ') })).result).toEqual([]);
    });
    const since = Date.now();
    const query = `count(timestamp(tiffin_build_info) > ${since / 1000}) == count(last_over_time(tiffin_build_info[1h]))`;
    await eventually(async () => expect((await prometheus.api('query', { query })).result).toHaveLength(1));
    return since;
  }

  async function sendAgain(count, orderId) {
    const query = 'select payload from kit.outbox where key = $1 and payload like $2';
    const [{ payload }] = await stack.sql('order', query, [orderId, '%"CreateTicket"%']);
    await times(count, () => kafka.produce('tiffin.kitchen.commands', orderId, payload));
  }

  beforeAll(async () => {
    beforeStart = Date.now();
    const env = { TIFFIN_MONITOR_INTERVAL: '500ms', TIFFIN_STRIPE_KEY: undefined, TIFFIN_STRIPE_URL: undefined };
    const up = await new UpProcess([...TIFFIN, 'up', '--cdc'], temporaryFolder(), { env }).ready();
    // These modules find their stack as they load.
    globalThis.STACK = 'cdc';
    process.env.TIFFIN_TEST_CDC = up.data;
    stack = await import('../support/stack.ts');
    kafka = await import('../support/kafka.ts');
    processor = await import('../support/card-processor.ts');
    settlement = await import('../support/settlement.ts');

    shop = await settlement.shopWithTerms();
    await sendAgain(2, (await shop.approved()).id);
    await eventually(async () => expect(await stack.metric('kitchen', 'tiffin_duplicates_dropped_total')).toBe(2));
    prometheus = await startPrometheus(up.stack.parts);
    await prometheus.hasScrapedAll();
  });

  afterAll(async () => {
    await prometheus?.stop();
    await cleanUp();
  });

  test('counts duplicates that were dropped before its first scrape', () =>
    shows('Duplicates dropped', beforeStart, { kitchen: 2 }));

  test('shows 7 duplicates, and the steps undone for 5 declined cards', async () => {
    const since = await quietMoment();
    await sendAgain(7, (await shop.approved()).id);
    await times(3, () => shop.place({ paymentMethod: 'pm_card_chargeDeclined' }));
    await times(2, () => shop.place({ paymentMethod: 'pm_card_chargeDeclinedExpiredCard' }));

    await shows('Sagas ended', since, { 'create-order completed': 1, 'create-order compensated': 5 });
    await shows('Duplicates dropped', since, { kitchen: 7 });
    const undone = ['createOrder', 'verifyConsumer', 'createTicket'].flatMap((step) => [
      [`create-order ${step}: card_declined`, 3],
      [`create-order ${step}: expired_card`, 2],
    ]);
    await shows('Compensations', since, Object.fromEntries(undone));
  });

  test('shows what a payout run paid', async () => {
    const since = await quietMoment();
    await settlement.payable(shop);
    await settlement.payOut(shop);
    await shows('Transfers', since, { paid: 1 });
    await shows('Paid out', since, { 'to stores and riders': (await settlement.transfersTo(shop))[0] });
  });

  test('shows the 11 orders that wait for a stopped consumer, and then their delay', async () => {
    const since = await quietMoment();
    await stack.whileFrozen('consumer', async () => {
      await times(11, () => shop.place());
      await shows('Consumer lag', since, {
        'consumer from tiffin.consumer.commands': 11,
        'consumer from tiffin.order.events': 11,
      });
      await eventually(async () => {
        expect(await prometheus.show(panel('Replicas up'), since)).toContainEqual(['consumer', [0]]);
        const oldest = new Map(await prometheus.show(panel('Oldest running saga'), since));
        expect(oldest.get('create-order').at(-1)).toBeGreaterThan(3);
      });
    });
    await shows('Consumer lag', since, {});
    await eventually(async () => {
      const lag = new Map(await prometheus.show(panel('Message lag, 99th percentile'), since, '2m'));
      expect(Math.max(...lag.get('consumer'))).toBeGreaterThan(2.5);
    });
  });

  test('has data for every panel after demo traffic', async () => {
    await run([...TIFFIN, 'demo', '--rate', '5', '--orders', '20', '--data', stack.dataFolder]);
    await eventually(async () => {
      for (const it of panels) {
        const drawn = (await prometheus.show(it, beforeStart)).filter(([, values]) => values.length > 0);
        const legends = drawn.map(([legend]) => legend);
        expect({ [it.title]: legends }).not.toEqual({ [it.title]: [] });
        expect(legends.join()).not.toContain('undefined');
        expect(legends).toEqual([...new Set(legends)]);
      }
    });
  });

  test('shows a dispute, an exception, and payouts that wait for funds or for the bank', async () => {
    const since = Date.now();
    const byBank = await settlement.shopWithTerms({}, { payoutMethod: 'bank' });
    const disputed = await settlement.payable(shop);
    await settlement.payable(shop);
    await settlement.payable(byBank);
    await processor.dispute(disputed.id);
    await settlement.settles(disputed.id, { state: 'HOLD' });
    await processor.control('adjustments', new URLSearchParams({ amount: '-700' }));
    await processor.control('balance', new URLSearchParams({ available: '0' }));
    const { payouts } = await settlement.runEnded(await stack.operator.post('/api/settlement/runs'));
    const unfunded = payouts.filter(({ method }) => method === 'stripe');

    await shows('Disputes', since, { open: 1, 'days until evidence is due': expect.closeTo(7, -0.5) });
    await shows('Exceptions', since, { unexplained: 1 });
    await shows('Unfunded payouts', since, { payouts: unfunded.length });
    await shows('Unfunded amount', since, { waiting: unfunded.reduce((sum, { amount }) => sum + amount, 0) });
    await shows('Unconfirmed bank payouts', since, { payouts: 1 });
    await shows('Oldest unconfirmed bank payout', since, { waiting: expect.any(Number) });
    const env = `TIFFIN_TOKEN=${await stack.operator.token}`;
    await eventually(async () => {
      const { stdout } = await run(['env', env, ...TIFFIN, 'status', '--url', stack.url]).catch((error) => error);
      expect(stdout).toMatch(/a dispute needs evidence[^]*1 exception from[^]*waits? for funds/);
    });

    const { id } = payouts.find(({ method }) => method === 'bank');
    await stack.operator.post(`/api/settlement/payouts/${id}/confirm`, { paid: true });
    await shows('Oldest unconfirmed bank payout', since, {});
  });

  test('has every series that an alert selects, and evaluates every rule', async () => {
    const names = await prometheus.api('label/__name__/values');
    expect(alerts.flatMap(({ expr }) => metricsIn(expr)).filter((name) => !names.includes(name))).toEqual([]);
    // A status has no series until it first occurs.
    const selectors = alerts.flatMap(({ expr }) => expr.match(/\w+{.*?}/g) ?? []).filter((it) => !it.includes('"5.."'));
    for (const selector of new Set(selectors)) {
      expect([selector, await prometheus.api('series', { 'match[]': selector })]).not.toEqual([selector, []]);
    }
    const rules = (await prometheus.api('rules')).groups.flatMap((group) => group.rules);
    expect(rules.map(({ health }) => health)).toEqual(alerts.map(() => 'ok'));
  });
});
