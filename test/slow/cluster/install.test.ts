import { hash } from 'node:crypto';
import { ApiClient } from '@tiffin/cli';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { cleanUp, run } from '../up-process.ts';
import { startApiServer } from './api-server.ts';
import { IMAGE_NODE, buildImage } from './image.ts';
import { startNode } from './node.ts';

const LEASE = '/apis/coordination.k8s.io/v1/namespaces/tiffin/leases/tiffin-monitor';
const VALUES = ['--values=charts/tiffin/values-trial.yaml', '--set=monitor.replicas=2,audit.enabled=true'];
const PROGRAMS = [
  'etcd',
  'kube-apiserver',
  'kube-controller-manager',
  'helm',
  'kubectl',
  'openssl',
  'java',
  IMAGE_NODE,
];

describeWith(PROGRAMS)('both charts, on a real API server, with each Pod a local process', () => {
  let cluster, image, node;

  const deploy = (...args) =>
    cluster.helm(...args, '--wait', '--wait-for-jobs', '--timeout=5m').catch((error) => {
      throw new Error(`${error.message}\n${node.describe()}`);
    });
  const podsOf = (name) => node.pods().filter(({ pod }) => pod.spec.containers[0].name === name);
  const inImage = (env, ...args) =>
    run(
      ['env', ...Object.entries({ ...image.env, ...env }).map((pair) => pair.join('=')), 'tiffin', ...args],
      image.root,
    );

  async function placeAnOrder() {
    const token = await inImage(podsOf('issuer')[0].env, 'token', 'operator', 'test');
    const api = new ApiClient(`http://${node.addressOf('tiffin-gateway')}:8080`, token.trim());
    await api.put('/api/stores/s', { name: 'Test store', address: '1 Test Street', deliveryFee: 3000, open: true });
    await api.put('/api/stores/s/menu', { items: [{ id: 'rice', name: 'Rice', price: 10_000 }] });
    await api.put('/api/consumers/test', { name: 'Test customer' });
    const lines = [{ itemId: 'rice', quantity: 2 }];
    const { id } = await api.post('/api/orders', {
      storeId: 's',
      lines,
      address: 'Here',
      paymentMethod: 'pm_card_visa',
    });
    await eventually(async () => expect((await api.get(`/api/orders/${id}`)).state).toBe('APPROVED'));
    expect(await api.get(`/api/payments/${id}`)).toMatchObject({ state: 'AUTHORIZED', authorized: 23_000 });
  }

  /** What an upgrade could change, by kind and name. */
  async function installed() {
    const kinds = [
      ['deployments', '/apis/apps/v1'],
      ['statefulsets', '/apis/apps/v1'],
      ['jobs', '/apis/batch/v1'],
    ];
    const all = [...kinds, ['services'], ['configmaps'], ['secrets']].map(async ([kind, api]) =>
      (await cluster.list(kind, api))
        .filter(({ type }) => !type?.startsWith('helm.sh'))
        .map(({ metadata, spec, data }) => [`${kind}/${metadata.name}`, hash('sha256', JSON.stringify(spec ?? data))]),
    );
    return new Map((await Promise.all(all)).flat());
  }

  async function changedBy(...args) {
    const before = await installed();
    await deploy('upgrade', ...args);
    return [...(await installed())].flatMap(([name, digest]) => (before.get(name) === digest ? [] : name));
  }

  beforeAll(async () => {
    [cluster, image] = await Promise.all([startApiServer(), buildImage()]);
    await cluster.kubectl('apply', '--filename=k8s/namespace.yaml');
    node = startNode(cluster, image);
    await deploy('install', 'tiffin-infra', 'charts/tiffin-infra');
    await deploy('install', 'tiffin', 'charts/tiffin', ...VALUES);
  });
  afterAll(async () => {
    await node?.stop();
    await cluster?.stop();
    await cleanUp();
  });

  test('every workload has an admitted Pod, and a privileged one is refused', async () => {
    const workloads = [...(await installed()).keys()].filter((name) => /^(deployments|statefulsets|jobs)/.test(name));
    const pods = (await cluster.list('pods')).map(({ metadata }) => metadata.name);
    expect(workloads.length).toBeGreaterThan(15);
    expect(workloads.filter((name) => !pods.some((pod) => pod.startsWith(`${name.split('/')[1]}-`)))).toEqual([]);

    const containers = [{ name: 'control', image: 'tiffin:dev', securityContext: { privileged: true } }];
    const refused = await cluster.send('POST', cluster.core('pods'), {
      metadata: { name: 'control' },
      spec: { containers },
    });
    expect(refused).toMatchObject({ status: 403, body: { message: expect.stringContaining('restricted') } });
  });

  test('an order reaches APPROVED, from the files of a non-root image', async () => {
    expect(image.user).toBe('1000:1000');
    await placeAnOrder();
  });

  test("the audit's CronJob makes a Pod that finds nothing", async () => {
    await cluster.kubectl('create', 'job', 'audit-now', '--from=cronjob/tiffin-audit');
    await eventually(() => expect(podsOf('audit')[0].exitCode).toBeDefined());
    expect([podsOf('audit')[0].exitCode, node.describe()]).toEqual([0, expect.stringContaining('Findings: 0')]);
  });

  test('helm test passes', async () => {
    expect(await cluster.helm('test', 'tiffin')).toMatch(/Phase:\s+Succeeded/);
  });

  test('a service gets only its own credentials', () => {
    const secretsOf = (name) => podsOf(name)[0].pod.spec.containers[0].env.filter((it) => it.valueFrom?.secretKeyRef);
    const namesOf = (name) => secretsOf(name).map((it) => it.name.replace('TIFFIN_', ''));
    expect(namesOf('gateway')).toEqual([]);
    expect(namesOf('order')).toEqual(['ORDER_DATABASE_PASSWORD', 'ORDER_INTERNAL_TOKEN']);
    expect(namesOf('payment').slice(2)).toEqual(['STRIPE_KEY', 'STRIPE_WEBHOOK_SECRET']);
    expect(namesOf('monitor')).toEqual(['MONITOR_DATABASE_PASSWORD']);
  });

  test('tiffin status reads the cluster', async () => {
    const table = await eventually(() =>
      inImage({ KUBECONFIG: cluster.kubeconfig }, 'status', '--namespace', 'tiffin'),
    );
    expect(table).toMatch(/^order\s+1\/1\s+dev\s+running/m);
  });

  test('the Lease passes to the second monitor, whose account can do nothing else', async () => {
    const holder = async () => (await cluster.call('GET', LEASE)).spec.holderIdentity;
    const leaderGauge = async ({ ip }) =>
      (await (await fetch(`http://${ip}:9000/metrics`)).text()).match(/^tiffin_monitor_leader\S* (\d)/m)[1];
    const first = await holder();
    const standby = podsOf('monitor').find(({ pod }) => pod.metadata.name !== first);
    expect(await leaderGauge(standby)).toBe('0');

    // Frozen, so that it neither gives the Lease up nor is replaced by a third.
    podsOf('monitor')
      .find(({ pod }) => pod.metadata.name === first)
      .running.signal('SIGSTOP');
    await eventually(async () =>
      expect([await holder(), await leaderGauge(standby)]).toEqual([standby.pod.metadata.name, '1']),
    );
    await cluster.call('DELETE', cluster.core(`pods/${first}`));

    const token = await cluster.tokenOf('tiffin-monitor');
    for (const path of [cluster.core('secrets/tiffin-order'), cluster.core('pods'), `${LEASE}-other`]) {
      expect((await cluster.send('GET', path, undefined, token)).status).toBe(403);
    }
  });

  test('an upgrade with the same values changes nothing, Secrets included', async () => {
    expect(await changedBy('tiffin-infra', 'charts/tiffin-infra')).toEqual([]);
    expect(await changedBy('tiffin', 'charts/tiffin', ...VALUES)).toEqual([]);
  });

  test("changing one service's tag changes only its Deployment", async () => {
    const changed = await changedBy('tiffin', 'charts/tiffin', ...VALUES, '--set=services.kitchen.image.tag=next');
    expect(changed).toEqual(['deployments/tiffin-kitchen']);
  });

  test("an upgrade provisions again, and takes the user's own Secret with new passwords", async () => {
    const stringData = {
      'database-password': 'a'.repeat(20),
      'cdc-password': 'b'.repeat(20),
      'internal-token': 'c'.repeat(20),
    };
    await cluster.call('POST', cluster.core('secrets'), { metadata: { name: 'own' }, stringData });
    const changed = await changedBy('tiffin', 'charts/tiffin', ...VALUES, '--set=services.consumer.existingSecret=own');
    expect(changed).toEqual(expect.arrayContaining([expect.stringMatching(/^jobs\/tiffin-provision-/)]));
    expect(podsOf('consumer').at(-1).env.TIFFIN_CONSUMER_DATABASE_PASSWORD).toBe(stringData['database-password']);
    await placeAnOrder();
  });
});
