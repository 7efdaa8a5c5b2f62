import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder } from '../up-process.ts';
import { startContainer } from './containers.ts';

const decoded = (data = {}) => Object.entries(data).map(([key, value]) => [key, atob(value)]);

/**
 * Plays the kubelet and kube-proxy. Each Pod is a local process with its own loopback address, and with the
 * environment that its spec gives it, changed only in addresses and mount paths.
 */
export function startNode(cluster, image) {
  const network = `127.${randomInt(1, 250)}.${randomInt(250)}`;
  let hosts = 0;
  const newAddress = () => `${network}.${++hosts}`;
  const services = new Map();
  const pods = new Map();
  const proxies = [];
  // Across Pods, since provisioning names a path in Connect's.
  const mounts = new Map();
  let stopping = false;

  const addressOf = (service) => services.get(service) ?? services.set(service, newAddress()).get(service);
  const portOf = ({ spec }, name) => spec.containers[0].ports.find((port) => port.name === name).containerPort;

  async function expose({ metadata, spec }) {
    for (const { port, targetPort } of spec.ports) {
      const proxy = net.createServer({ noDelay: true }, (client) => {
        const selects = ({ labels }) => Object.entries(spec.selector).every(([key, value]) => labels[key] === value);
        const target = [...pods.values()].findLast(({ ready, pod }) => ready && selects(pod.metadata));
        if (!target) return void client.resetAndDestroy();
        const to = target.running.at ?? { host: target.ip, port: portOf(target.pod, targetPort) };
        pipeline(client, net.connect({ host: to.host, port: to.port, noDelay: true }), client, () => {});
      });
      proxies.push({ service: metadata.name, proxy });
      await once(proxy.listen(port, addressOf(metadata.name)), 'listening');
    }
  }

  async function valueOf({ value, valueFrom }, pod) {
    if (!valueFrom) return value;
    if (valueFrom.fieldRef) return pod.metadata.name;
    const { name, key } = valueFrom.secretKeyRef ?? valueFrom.configMapKeyRef;
    const { data } = await cluster.call(
      'GET',
      cluster.core(`${valueFrom.secretKeyRef ? 'secrets' : 'configmaps'}/${name}`),
    );
    if (!(key in data)) throw new Error(`${name} has no key ${key}`);
    return valueFrom.secretKeyRef ? atob(data[key]) : data[key];
  }

  async function mountSecrets({ pod, folder }) {
    for (const { name, secret } of pod.spec.volumes?.filter((volume) => volume.secret) ?? []) {
      const { body } = await cluster.send('GET', cluster.core(`secrets/${secret.secretName}`));
      mkdirSync(join(folder, name), { recursive: true });
      for (const [key, value] of decoded(body.data)) {
        writeFileSync(join(folder, 'next'), value);
        renameSync(join(folder, 'next'), join(folder, name, key));
      }
    }
  }

  async function start(state) {
    const { pod, folder, ip } = state;
    const [container] = pod.spec.containers;
    for (const { name, mountPath } of container.volumeMounts ?? []) mounts.set(mountPath, join(folder, name));
    const translate = (text) =>
      [...mounts]
        .reduce((result, [mountPath, local]) => result.replaceAll(mountPath, local), text)
        .replaceAll('0.0.0.0', ip)
        .replace(/\btiffin-[\w-]+(?=:\d)/g, addressOf);
    const env = {};
    for (const variable of container.env ?? []) env[variable.name] = translate(await valueOf(variable, pod));
    if (pod.spec.automountServiceAccountToken) {
      env.KUBECONFIG = cluster.kubeconfigFor(await cluster.tokenOf(pod.spec.serviceAccountName));
    }
    Object.assign(state, { env, started: false, exitCode: undefined });
    state.running = await startContainer(container, { env, folder, ip, translate }, image);
    void state.running.exited.then((code) => (state.exitCode = code));
  }

  async function passes(probe, { pod, ip, running }) {
    if (!probe || probe.exec || running.idle) return true;
    const port = portOf(pod, (probe.httpGet ?? probe.tcpSocket).port);
    try {
      if (probe.tcpSocket) {
        const socket = net.connect(port, ip);
        return Boolean(await once(socket, 'connect').finally(() => socket.destroy()));
      }
      const answer = await fetch(`http://${ip}:${port}${probe.httpGet.path}`, { signal: AbortSignal.timeout(5000) });
      return Boolean(await answer.arrayBuffer()) && answer.ok;
    } catch {
      return false;
    }
  }

  async function tend(state) {
    const { spec, metadata } = state.pod;
    if (state.ended) return;
    await mountSecrets(state);
    const mustRestart = spec.restartPolicy === 'Always' || (spec.restartPolicy === 'OnFailure' && state.exitCode > 0);
    if (!state.running || (state.exitCode !== undefined && mustRestart)) await start(state);
    state.ended = state.exitCode !== undefined && !mustRestart;
    state.started ||= await passes(spec.containers[0].startupProbe, state);
    state.ready = !state.ended && state.started && (await passes(spec.containers[0].readinessProbe, state));
    const phase = state.ended ? (state.exitCode === 0 ? 'Succeeded' : 'Failed') : 'Running';
    if (state.reported === `${phase} ${state.ready}`) return;
    state.reported = `${phase} ${state.ready}`;
    const condition = { type: 'Ready', status: state.ready ? 'True' : 'False', lastTransitionTime: new Date() };
    const status = { phase, conditions: [condition] };
    await cluster.send('PATCH', cluster.core(`pods/${metadata.name}/status`), { status });
  }

  async function sync() {
    for (const service of await cluster.list('services')) {
      if (!proxies.some((proxy) => proxy.service === service.metadata.name)) await expose(service);
    }
    const wanted = new Map((await cluster.list('pods')).map((pod) => [pod.metadata.uid, pod]));
    for (const [uid, pod] of wanted)
      if (!pods.has(uid)) pods.set(uid, { pod, ip: newAddress(), folder: temporaryFolder() });
    await Promise.all(
      [...pods].map(async ([uid, state]) => {
        if (wanted.has(uid)) return tend(state).catch((error) => (state.failure = error.message));
        pods.delete(uid);
        await state.running?.stop();
      }),
    );
  }

  const loop = (async () => {
    while (!stopping) await Promise.all([sync(), sleep(700)]);
  })();

  return {
    addressOf,
    pods: () => [...pods.values()],
    /** For a failure's message. */
    describe: () =>
      [...pods.values()]
        .filter(({ pod, ready }) => !ready || pod.spec.restartPolicy !== 'Always')
        .map(({ pod, failure, running, folder }) => {
          const log = running && !running.at ? readFileSync(join(folder, 'log'), 'utf8').slice(-800) : '';
          return `${pod.metadata.name}: ${failure ?? ''}\n${log}`;
        })
        .join('\n'),
    async stop() {
      stopping = true;
      await loop.catch(() => {});
      await Promise.all([...pods.values()].map(({ running }) => running?.stop()));
      for (const { proxy } of proxies) proxy.close();
    },
  };
}
