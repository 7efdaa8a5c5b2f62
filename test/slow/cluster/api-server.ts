import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { openSync, readFileSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { reservePorts } from '../../../packages/cli/src/processes/ports.ts';
import { eventually } from '../../support/eventually.ts';
import { CHECKOUT, run, temporaryFolder } from '../up-process.ts';

const CONTROLLERS = 'deployment,replicaset,statefulset,job,disruption,serviceaccount,garbagecollector';

const flags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${String(value)}`);

/** A real etcd, kube-apiserver and controller manager on loopback. They make Pods, and nothing runs them. */
export async function startApiServer() {
  const folder = temporaryFolder();
  const file = (name) => join(folder, name);
  const ports = await reservePorts(folder, 3);
  const [etcd, peer] = [1, 2].map((offset) => `http://127.0.0.1:${ports.first + offset}`);
  const server = `https://127.0.0.1:${ports.first}`;
  const adminToken = randomUUID();
  const children = [];

  function launch(program, options) {
    const log = openSync(file(`${program}.log`), 'a');
    const env = { ...process.env, ETCD_UNSUPPORTED_ARCH: process.arch === 'x64' ? 'amd64' : process.arch };
    const child = spawn(program, flags(options), { env, stdio: ['ignore', log, log] });
    children.push({ child, exited: once(child, 'exit') });
  }

  function kubeconfigFor(token) {
    const path = file(`kubeconfig-${randomUUID()}`);
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      clusters: [{ name: 'test', cluster: { server, 'certificate-authority': file('tls.crt') } }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace: 'tiffin' } }],
    };
    writeFileSync(path, JSON.stringify(config), { mode: 0o600 });
    return path;
  }

  async function send(method, path, body, token = adminToken) {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = { authorization: `Bearer ${token}`, 'content-type': type, accept: 'application/json' };
    const request = https.request(server + path, { method, headers, ca: readFileSync(file('tls.crt')) });
    const [response] = await once(request.end(body && JSON.stringify(body)), 'response');
    return { status: response.statusCode, body: JSON.parse(await text(response)) };
  }

  async function call(method, path, body) {
    const answer = await send(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.body.message}`);
    return answer.body;
  }

  const certificate = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  await run(['openssl', ...certificate.split(' '), '-keyout', 'tls.key', '-out', 'tls.crt'], folder);
  writeFileSync(file('tokens.csv'), `${adminToken},admin,admin,system:masters\n`);
  const kubeconfig = kubeconfigFor(adminToken);

  launch('etcd', {
    'data-dir': file('etcd'),
    'listen-client-urls': etcd,
    'advertise-client-urls': etcd,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
  });
  launch('kube-apiserver', {
    'etcd-servers': etcd,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': ports.first,
    'endpoint-reconciler-type': 'none',
    'tls-cert-file': file('tls.crt'),
    'tls-private-key-file': file('tls.key'),
    'token-auth-file': file('tokens.csv'),
    'authorization-mode': 'RBAC',
    // So that only the namespace's Pod Security level refuses such a Pod.
    'allow-privileged': true,
    'service-account-issuer': server,
    'service-account-key-file': file('tls.key'),
    'service-account-signing-key-file': file('tls.key'),
    'service-cluster-ip-range': '10.0.0.0/24',
  });

  async function stop() {
    for (const { child } of children) child.kill('SIGKILL');
    await Promise.all([...children.map(({ exited }) => exited), ports.release()]);
  }

  try {
    await eventually(() => call('GET', '/apis/rbac.authorization.k8s.io/v1/clusterroles/system:discovery'), 180);
  } catch (error) {
    await stop();
    throw error;
  }
  launch('kube-controller-manager', { kubeconfig, 'secure-port': 0, 'leader-elect': false, controllers: CONTROLLERS });

  const tool =
    (program) =>
    (...args) =>
      run([program, '--kubeconfig', kubeconfig, ...args], CHECKOUT);
  const core = (path) => `/api/v1/namespaces/tiffin/${path}`;
  return {
    kubeconfig,
    kubeconfigFor,
    send,
    call,
    core,
    list: async (kind, api = '/api/v1') => (await call('GET', `${api}/namespaces/tiffin/${kind}`)).items,
    tokenOf: async (account) => (await call('POST', core(`serviceaccounts/${account}/token`), {})).status.token,
    helm: tool('helm'),
    kubectl: tool('kubectl'),
    stop,
  };
}
