import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { LOOPBACK, type Supervisor, waitUntil } from '@tiffin/system';
import { javaCommand, type JavaRuntime, writeProperties } from './java.ts';

interface BrokerOptions {
  folder: string;
  port: number;
  controllerPort: number;
}

export function brokerProperties({
  folder,
  port,
  controllerPort,
}: BrokerOptions): Record<string, string | number | boolean> {
  return {
    'process.roles': 'broker,controller',
    'node.id': 1,
    'controller.quorum.voters': `1@${LOOPBACK}:${controllerPort}`,
    'controller.listener.names': 'CONTROLLER',
    listeners: `PLAINTEXT://${LOOPBACK}:${port},CONTROLLER://${LOOPBACK}:${controllerPort}`,
    'advertised.listeners': `PLAINTEXT://${LOOPBACK}:${port}`,
    'log.dirs': join(folder, 'data'),
    // A topic made by accident would have the wrong number of partitions.
    'auto.create.topics.enable': false,

    'offsets.topic.replication.factor': 1,
    'offsets.topic.num.partitions': 4,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'share.coordinator.state.topic.replication.factor': 1,
    'share.coordinator.state.topic.min.isr': 1,

    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 1000,
    // A killed broker cannot register again until its old session has run out (default: 9 s).
    'broker.session.timeout.ms': 4000,
    'broker.heartbeat.interval.ms': 500,

    'num.network.threads': 2,
    'num.io.threads': 4,
    'background.threads': 2,
    // The default takes 128 MB of the heap.
    'log.cleaner.dedupe.buffer.size': 8_000_000,
  };
}

export async function acceptsConnections(port: number): Promise<void> {
  const socket = connect(port, LOOPBACK);
  await once(socket, 'connect');
  socket.destroy();
}

/** Starts a one-node Kafka that is its own KRaft controller. */
export async function startBroker(supervisor: Supervisor, runtime: JavaRuntime, options: BrokerOptions): Promise<void> {
  const { folder, port } = options;
  if (folder.includes(',')) throw new Error(`Kafka cannot keep its data in ${folder}: the path has a comma.`);
  const properties = join(folder, 'broker.properties');
  mkdirSync(folder, { recursive: true });
  writeProperties(properties, brokerProperties(options));

  if (!existsSync(join(folder, 'data', 'meta.properties'))) {
    const clusterId = `--cluster-id=${randomBytes(16).toString('base64url')}`;
    await supervisor.run('kafka', "Formatting Kafka's storage", {
      argv: javaCommand(runtime, 'kafka.tools.StorageTool', 'format', clusterId, `--config=${properties}`),
    });
  }
  await supervisor.start({
    name: 'kafka',
    url: `${LOOPBACK}:${port}`,
    tier: 'storage',
    argv: javaCommand(runtime, 'kafka.Kafka', properties),
    ready: (signal) => waitUntil('Kafka', () => acceptsConnections(port), { signal }),
  });
}
