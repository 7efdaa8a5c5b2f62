import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { panels } from '../slow/observability-files.ts';
import { prometheusAt } from '../slow/observability-prometheus.ts';
import { run, TIFFIN } from '../slow/up-process.ts';
import { eventually } from '../support/eventually.ts';
import { killPod, whileCut } from './faults.ts';
import { Market } from './market.ts';
import { nameOf, Namespace, TIFFIN_CHART } from './namespace.ts';

const ORDERS_PER_SECOND = 2;
const [VERSION] = readdirSync(join(process.env.CLUSTER_DIR, 'releases'));
const OLD_CHART = join(process.env.CLUSTER_DIR, 'releases', VERSION, 'charts/tiffin');
const RELEASE = ['tiffin', OLD_CHART, `--values=${OLD_CHART}/values-trial.yaml`, `--set=image.tag=${VERSION}`];

const namespace = new Namespace('orders');
let market, prometheus, stopOrdering, chartedSince;

const tiffinPods = async () =>
  (await namespace.list('pods')).filter(
    ({ metadata, status }) => metadata.labels['app.kubernetes.io/name'] === 'tiffin' && status.phase === 'Running',
  );

/** The latest value of each of a panel's series that is not 0. */
async function shown(title) {
  const panel = panels.find((it) => it.title === title);
  const latest = (await prometheus.show(panel, chartedSince)).map(([legend, values]) => [legend, values.at(-1)]);
  return Object.fromEntries(latest.filter(([, value]) => value > 0));
}

async function upgrade(...args) {
  await namespace.deploy('upgrade', ...args);
  await namespace.settled();
}

beforeAll(async () => {
  await namespace.create();
  await namespace.deliveringSecrets(namespace.deploy('install', ...RELEASE, '--wait-for-jobs'));
  prometheus = prometheusAt(await namespace.addressOf('tiffin-infra-prometheus', 9090));
  market = await Market.open(namespace);
  // The first release's gateway resets the connections to it as it stops, so these clients keep none open.
  market.keepsConnections = false;
  stopOrdering = market.keepOrdering(ORDERS_PER_SECOND);
  await market.deliversAll();
});

beforeEach(() => Object.assign(market, { failures: [], brokenStreams: [], streamsOpened: 0 }));

afterAll(async () => {
  market?.close();
  await stopOrdering?.();
  await namespace.delete();
});

test('the upgrade from the first release, gateway first, fails no request', async () => {
  await upgrade(...RELEASE, '--set=services.gateway.image.tag=dev');
  market.keepsConnections = true;
  // A new service's connector needs its key in Connect's Secret.
  await namespace.deliveringSecrets(upgrade(...TIFFIN_CHART));
  await market.deliversAll();
  expect(new Set((await tiffinPods()).map(({ spec }) => spec.containers[0].image))).toEqual(new Set(['tiffin:dev']));
  expect([market.failures, await namespace.crashed()]).toEqual([[], []]);
});

test('restarting every Deployment fails no request on a kept-alive connection, and breaks no stream', async () => {
  const before = (await tiffinPods()).map(({ metadata }) => metadata.uid);
  await namespace.kubectl('rollout', 'restart', 'deployments');
  await namespace.settled();
  await market.deliversAll();
  expect((await tiffinPods()).filter(({ metadata }) => before.includes(metadata.uid))).toEqual([]);
  expect(market.streamsOpened).toBeGreaterThan(0);
  expect([market.failures, market.brokenStreams, await namespace.crashed()]).toEqual([[], [], []]);
});

test('Prometheus discovers every Pod', async () => {
  const pods = (await tiffinPods()).map((pod) => `${nameOf(pod)} ${pod.status.podIP}:9000`);
  await eventually(async () => {
    const { activeTargets } = await prometheus.api('targets');
    const up = activeTargets.filter(({ health }) => health === 'up');
    expect(up.map(({ labels }) => `${labels.component} ${labels.instance}`).sort()).toEqual(pods.sort());
  });
  chartedSince = Date.now();
});

test('a resend fails no request, and moves the duplicates panel', async () => {
  const before = await eventually(() => shown('Duplicates dropped'));
  const delivered = [...market.orders.values()].filter((stage) => stage === 'delivered').length;
  await upgrade(...TIFFIN_CHART, '--set=provision.resend=now');
  await market.deliversAll();
  await eventually(async () => {
    expect((await shown('Duplicates dropped')).kitchen).toBeGreaterThan((before.kitchen ?? 0) + delivered);
  });
  expect([market.failures, market.brokenStreams]).toEqual([[], []]);
});

test.each(['postgres', 'connect'])('killing the Pod of %s loses no order', async (name) => {
  const killed = await killPod(namespace, name);
  await eventually(async () => expect((await namespace.podsOf(name))[0].metadata.uid).not.toBe(killed));
  await market.deliversAll();
  expect(await namespace.crashed()).toEqual([]);
});

test('cut off from PostgreSQL, a service refuses requests and loses no order', async () => {
  await whileCut(namespace, ['order', 'postgres'], () =>
    eventually(async () => {
      expect(market.failures).toContainEqual(expect.stringContaining('The database is unavailable'));
      expect((await namespace.podsOf('order'))[0].status.containerStatuses[0].ready).toBe(false);
    }, 120),
  );
  await market.deliversAll();
});

test('cut off from Kafka, a service fails no request, moves the lag panel and loses no order', async () => {
  const lag = async () => (await shown('Consumer lag'))['consumer from tiffin.consumer.commands'] ?? 0;
  await eventually(async () => expect(await lag()).toBeLessThan(10));
  await whileCut(namespace, ['consumer', 'kafka'], () =>
    eventually(async () => {
      expect(await lag()).toBeGreaterThan(20);
      expect(await shown('Consumer group members')).not.toHaveProperty('consumer');
    }),
  );
  await market.deliversAll();
  await eventually(async () => expect(await lag()).toBeLessThan(10));
  expect(market.failures).toEqual([]);
});

test('cut off from the processor, payment fails no request and loses no order', async () => {
  await whileCut(namespace, ['payment', 'sandbox'], () =>
    eventually(async () => expect(await shown('Unknown outcomes')).toHaveProperty('payment')),
  );
  await market.deliversAll();
  expect(market.failures).toEqual([]);
});

test('declined cards move the compensations panel', async () => {
  await stopOrdering();
  expect(await shown('Compensations')).toEqual({});
  const declined = await Promise.all([1, 2, 3].map(() => market.order('pm_card_chargeDeclined')));
  expect(declined).toEqual(['rejected', 'rejected', 'rejected']);
  await eventually(async () =>
    expect(await shown('Compensations')).toMatchObject({ 'create-order createTicket: card_declined': 3 }),
  );
});

test("every panel's query returns data", async () => {
  await market.payOut();
  await eventually(async () => {
    const empty = [];
    for (const panel of panels) {
      if ((await prometheus.show(panel, chartedSince)).every(([, values]) => values.length === 0))
        empty.push(panel.title);
    }
    expect(empty).toEqual([]);
  });
});

test('the audit judges every accepted order, and finds nothing', async () => {
  // The market has put the issuer's secret in the environment.
  const audit = [...TIFFIN, 'audit', '--url', market.url];
  await eventually(async () => {
    const report = JSON.parse(await run([...audit, '--json', '--grace=1']).catch((error) => error.stdout));
    expect(report).toMatchObject({ orders: market.orders.size, inFlight: 0, findings: [] });
  });
  expect(await namespace.crashed()).toEqual([]);
  process.stderr.write(`${market.orders.size} orders were accepted.\n`);
});
