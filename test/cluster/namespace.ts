import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { eventually } from '../support/eventually.ts';
import { CHECKOUT, run } from '../slow/up-process.ts';

export const INFRA = ['tiffin-infra', 'charts/tiffin-infra', '--values=test/cluster/stand-ins.yaml'];
export const TIFFIN_CHART = ['tiffin', 'charts/tiffin', '--values=charts/tiffin/values-trial.yaml'];

export const nameOf = (pod) => pod.spec.containers[0].name;

/** A namespace of the node that with-node.sh runs. It enforces the restricted level, as k8s/namespace.yaml does. */
export class Namespace {
  constructor(name) {
    this.name = name;
    this.kubectl = (...args) => run(['kubectl', '--namespace', name, ...args], CHECKOUT);
    this.helm = (...args) => run(['helm', '--namespace', name, ...args], CHECKOUT);
  }

  async apply(...items) {
    const file = join(process.env.CLUSTER_DIR, 'applied.json');
    writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    await this.kubectl('apply', '--filename', file);
  }

  /** Also installs the tiffin-infra chart. */
  async create() {
    await this.createEmpty();
    await this.deploy('install', ...INFRA);
  }

  /** Makes the namespace and its volumes. */
  async createEmpty() {
    const namespace = parse(readFileSync(join(CHECKOUT, 'k8s/namespace.yaml'), 'utf8'));
    namespace.metadata.name = this.name;
    const volumes = ['postgres', 'kafka', 'sandbox'].map((server) => {
      const name = `${this.name}-${server}`;
      const path = join(process.env.CLUSTER_DIR, 'volumes', name);
      mkdirSync(path, { recursive: true });
      chmodSync(path, 0o777);
      const claimRef = { namespace: this.name, name: `data-tiffin-infra-${server}-0` };
      const spec = { claimRef, hostPath: { path }, capacity: { storage: '5Gi' }, accessModes: ['ReadWriteOnce'] };
      return { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name }, spec };
    });
    await this.apply(namespace, ...volumes);
  }

  /** Keeps the Pods' logs, for a run that failed, and frees the node for the next suite. */
  async delete() {
    const logs = await this.kubectl('get', 'pods,events').catch(String);
    writeFileSync(join(process.env.CLUSTER_DIR, `${this.name}.log`), logs);
    await run(['cp', '-r', '/var/log/pods', join(process.env.CLUSTER_DIR, `${this.name}-pods`)]);
    await this.kubectl('delete', 'deployments,statefulsets,jobs', '--all', '--wait=false');
    await this.kubectl('delete', 'pods', '--all', '--force', '--grace-period=0');
    await this.kubectl('delete', 'namespace', this.name, '--wait=false');
  }

  async deploy(...args) {
    try {
      await this.helm(...args, '--wait', '--timeout=6m');
    } catch (error) {
      throw new Error(`${error.message}\n${await this.kubectl('get', 'pods')}`);
    }
  }

  /** Until `work` ends, has the kubelet bring Connect's Secret up to date, which any change to a Pod does. */
  async deliveringSecrets(work) {
    const ended = work.then(() => true);
    while (!(await Promise.race([ended, sleep(3000, false)]))) {
      const connect = '--selector=app.kubernetes.io/name=connect';
      await this.kubectl('annotate', 'pods', connect, '--overwrite', `touched=${randomUUID()}`);
    }
  }

  async list(kinds) {
    return JSON.parse(await this.kubectl('get', kinds, '--output=json')).items;
  }

  /** The Pods that run a container of this name, and are not on their way out. */
  async podsOf(name) {
    return (await this.list('pods')).filter((pod) => nameOf(pod) === name && !pod.metadata.deletionTimestamp);
  }

  /** Waits until every workload is ready, and the Pods that it replaced are gone. */
  settled() {
    return eventually(async () => {
      await this.kubectl('rollout', 'status', 'deployments,statefulsets', '--timeout=6m');
      await this.kubectl('wait', '--for=condition=Complete', 'jobs', '--all', '--timeout=6m');
      const leaving = (await this.list('pods')).filter(({ metadata }) => metadata.deletionTimestamp);
      if (leaving.length > 0)
        await this.kubectl('wait', '--for=delete', ...leaving.map((it) => `pod/${it.metadata.name}`));
      expect(leaving.map(nameOf)).toEqual([]);
    }, 360);
  }

  /** The containers that have ended and been started again. */
  async crashed() {
    return (await this.list('pods'))
      .flatMap(({ status }) => status.containerStatuses ?? [])
      .filter(({ restartCount }) => restartCount > 0)
      .map(({ name, lastState }) => `${name}: ${lastState.terminated?.message}`);
  }

  async addressOf(service, port) {
    return `${await this.kubectl('get', 'service', service, '--output=jsonpath={.spec.clusterIP}')}:${port}`;
  }

  async secret(name, key) {
    return atob(await this.kubectl('get', 'secret', name, `--output=jsonpath={.data.${key}}`));
  }

  async sql(query) {
    const psql = ['sh', '-c', 'PGPASSWORD=$POSTGRES_PASSWORD psql -h 127.0.0.1 -U postgres -Atc "$0"', query];
    return (await this.kubectl('exec', 'tiffin-infra-postgres-0', '--', ...psql)).trim().split('\n');
  }
}
