import { join } from 'node:path';
import type { Component } from '@tiffin/kit';
import { LARGE_YOUNG_HEAP, MONITOR } from '@tiffin/launcher';
import { ensureJars, requireJava, startBroker, startConnectWorker, startPrivateCluster } from '@tiffin/local-servers';
import { provision } from '@tiffin/provision';
import { localUrl, LOOPBACK, MAIN_SCRIPT, type Part, type Supervisor, waitForHttp } from '@tiffin/system';
import {
  connectorPasswords,
  monitorEnvironment,
  type Plan,
  provisionEnvironment,
  serviceEnvironment,
} from '../plan/environment.ts';

/** For each service in each process: its pool, and room for a migration. */
const CONNECTIONS_PER_SERVICE = 15;

/** A part that is this same command, run with other arguments. */
export function ownPart(name: string, port: number, args: string[], readyPath: string): Omit<Part, 'tier'> {
  const url = localUrl(port);
  return {
    name,
    url,
    argv: [process.execPath, MAIN_SCRIPT, ...args],
    channel: true,
    ready: (signal) => waitForHttp(name, `${url}${readyPath}`, { signal }),
  };
}

async function startPostgres(supervisor: Supervisor, { dataFolder, ports, secrets, processes }: Plan): Promise<void> {
  await startPrivateCluster(supervisor, {
    folder: join(dataFolder, 'postgres'),
    port: ports.postgres,
    adminPassword: secrets.postgresPassword,
    maxConnections: 100 + CONNECTIONS_PER_SERVICE * processes.flatMap(({ services }) => services).length,
  });
}

export async function startStandIns(supervisor: Supervisor, { standIns }: Plan): Promise<void> {
  await Promise.all((standIns?.parts ?? []).map((part) => supervisor.start(part)));
}

export async function startServices(supervisor: Supervisor, plan: Plan): Promise<void> {
  await Promise.all(
    plan.processes.map((process) => {
      const part = ownPart(process.name, process.port, ['serve', ...process.services], '/readyz');
      part.argv.splice(1, 0, LARGE_YOUNG_HEAP);
      return supervisor.start({ ...part, tier: 'service', env: serviceEnvironment(plan, process) });
    }),
  );
}

async function startMonitor(supervisor: Supervisor, plan: Plan): Promise<void> {
  if (plan.transport === 'embedded') return;
  const part = ownPart(MONITOR, plan.monitorPort, ['monitor'], '/readyz');
  await supervisor.start({ ...part, tier: 'service', env: monitorEnvironment(plan) });
}

/** Starts Kafka, then Connect. Resolves when Kafka is ready, with the promise of Connect. */
async function startKafka(supervisor: Supervisor, plan: Plan, java: string): Promise<{ connect: Promise<void> }> {
  const { ports } = plan;
  const folder = join(plan.dataFolder, 'kafka');
  const runtime = { java, ...(await ensureJars(supervisor.signal)) };
  const needsConnect = plan.transport === 'kafka';
  console.error(needsConnect ? 'Starting Kafka and Kafka Connect...' : 'Starting Kafka...');
  await startBroker(supervisor, runtime, { folder, port: ports.kafka, controllerPort: ports.controller });
  if (!needsConnect) return { connect: Promise.resolve() };
  const brokers = `${LOOPBACK}:${ports.kafka}`;
  const passwords = connectorPasswords(plan);
  return { connect: startConnectWorker(supervisor, runtime, { folder, port: ports.connect, brokers, passwords }) };
}

/** Starts everything, each part as soon as what it needs is there. Resolves when all are ready. */
export async function startParts(
  supervisor: Supervisor,
  plan: Plan,
  components: Component[],
  releasePublicPort: () => Promise<void>,
): Promise<void> {
  const kafka = plan.transport === 'embedded' ? undefined : startKafka(supervisor, plan, requireJava());
  const connect = kafka?.then((started) => started.connect);
  const postgres = startPostgres(supervisor, plan);
  const standIns = startStandIns(supervisor, plan);

  let allowServices = (): void => {};
  const services = new Promise<void>((resolve) => (allowServices = resolve))
    .then(releasePublicPort)
    .then(() => Promise.all([startServices(supervisor, plan), startMonitor(supervisor, plan)]));

  const provisioned = provision(components, provisionEnvironment(plan), {
    signal: supervisor.signal,
    async before(step): Promise<void> {
      if (step === 'databases') await postgres;
      if (step === 'topics') await kafka;
      if (step === 'connectors') {
        allowServices();
        await connect;
        console.error('Starting the connectors...');
      }
    },
  });
  await Promise.all([connect, postgres, standIns, services, provisioned.then(allowServices)]);
}
