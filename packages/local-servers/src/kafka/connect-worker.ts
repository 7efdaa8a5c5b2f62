import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { localUrl, LOOPBACK, type Supervisor, waitForHttp } from '@tiffin/system';
import { javaCommand, type JavaRuntime, writeProperties } from './java.ts';

interface WorkerOptions {
  folder: string;
  port: number;
  brokers: string;
  /** The TIFFIN_<SERVICE>_CDC_PASSWORD variables, which the connectors refer to by name. */
  passwords: NodeJS.ProcessEnv;
}

function workerProperties(
  { pluginPath }: JavaRuntime,
  { port, brokers }: WorkerOptions,
): Record<string, string | number> {
  return {
    'bootstrap.servers': brokers,
    'group.id': 'tiffin-connect',
    listeners: localUrl(port),
    'rest.advertised.host.name': LOOPBACK,
    'plugin.path': pluginPath,
    // Reads the plugins' manifests instead of scanning every class.
    'plugin.discovery': 'service_load',
    'key.converter': 'org.apache.kafka.connect.storage.StringConverter',
    'value.converter': 'org.apache.kafka.connect.storage.StringConverter',

    'config.providers': 'env',
    'config.providers.env.class': 'org.apache.kafka.common.config.provider.EnvVarConfigProvider',
    'config.providers.env.param.allowlist.pattern': '^TIFFIN_.*_CDC_PASSWORD$',

    'config.storage.topic': 'tiffin-connect-configs',
    'config.storage.replication.factor': 1,
    'offset.storage.topic': 'tiffin-connect-offsets',
    'offset.storage.replication.factor': 1,
    'offset.storage.partitions': 1,
    'status.storage.topic': 'tiffin-connect-status',
    'status.storage.replication.factor': 1,
    'status.storage.partitions': 1,

    // A crash sends again everything since the last flush (default: 60 s).
    'offset.flush.interval.ms': 1000,
    // A killed worker's tasks wait for its session to run out, and by default five minutes more for its return.
    'session.timeout.ms': 4000,
    'heartbeat.interval.ms': 1000,
    'scheduled.rebalance.max.delay.ms': 0,
    'task.shutdown.graceful.timeout.ms': 3000,
  };
}

/** Starts one Kafka Connect worker in distributed mode, as a cluster would run it. */
export async function startConnectWorker(
  supervisor: Supervisor,
  runtime: JavaRuntime,
  options: WorkerOptions,
): Promise<void> {
  const properties = join(options.folder, 'connect.properties');
  const url = localUrl(options.port);
  mkdirSync(options.folder, { recursive: true });
  writeProperties(properties, workerProperties(runtime, options));
  await supervisor.start({
    name: 'connect',
    url,
    tier: 'middle',
    argv: javaCommand(runtime, 'org.apache.kafka.connect.cli.ConnectDistributed', properties),
    env: options.passwords,
    ready: (signal) => waitForHttp('Kafka Connect', `${url}/health`, { signal, intervalMs: 200 }),
  });
}
