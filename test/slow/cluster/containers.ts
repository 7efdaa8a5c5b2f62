import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { startTemporaryPostgres } from '@tiffin/cli';
import pg from 'pg';
import { ensureJars } from '../../../packages/cli/src/kafka/jars.ts';
import { javaCommand, requireJava, writeProperties } from '../../../packages/cli/src/kafka/java.ts';
import { withClient } from '../../../packages/cli/src/postgres/connection.ts';
import { run } from '../up-process.ts';

function startProcess([program, ...args], { folder, ...options }) {
  const log = openSync(join(folder, 'log'), 'a');
  const child = spawn(program, args, { ...options, stdio: ['ignore', log, log] });
  const exited = once(child, 'exit').then(([code]) => code ?? 137);
  return { exited, signal: (name) => child.kill(name), stop: () => (child.kill('SIGKILL'), exited) };
}

/** As the images' entry points do: KAFKA_LOG_DIRS becomes log.dirs. */
const propertiesFrom = (env, prefix) =>
  Object.fromEntries(
    Object.entries(env)
      .filter(([name]) => name.startsWith(prefix) && !name.endsWith('HEAP_OPTS'))
      .map(([name, value]) => [name.slice(prefix.length).toLowerCase().replaceAll('_', '.'), value]),
  );

const javaRuntime = async () => ({ java: requireJava(), ...(await ensureJars(new AbortController().signal)) });

const STAND_INS = {
  async postgres({ env }) {
    const server = await startTemporaryPostgres();
    const password = pg.escapeLiteral(env.POSTGRES_PASSWORD);
    await withClient(server.admin, (client) => client.query(`alter role postgres password ${password}`));
    return { exited: new Promise(() => {}), stop: () => server.stop(), at: server.admin };
  },

  async 'apache/kafka'({ env, folder, ip }) {
    const [runtime, file] = [await javaRuntime(), join(folder, 'server.properties')];
    const own = Object.entries(propertiesFrom(env, 'KAFKA_')).map(([name, it]) => [name, it.replace('localhost', ip)]);
    writeProperties(file, Object.fromEntries(own));
    const clusterId = `--cluster-id=${randomBytes(16).toString('base64url')}`;
    await run(javaCommand(runtime, 'kafka.tools.StorageTool', 'format', clusterId, `--config=${file}`));
    return startProcess(javaCommand(runtime, 'kafka.Kafka', file), { folder });
  },

  async 'quay.io/debezium/connect'({ env, folder, ip }) {
    const [runtime, file] = [await javaRuntime(), join(folder, 'connect.properties')];
    writeProperties(file, {
      listeners: `http://${ip}:8083`,
      'plugin.path': runtime.pluginPath,
      'plugin.discovery': 'service_load',
      'key.converter': 'org.apache.kafka.connect.json.JsonConverter',
      'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
      ...propertiesFrom(env, ''),
      ...propertiesFrom(env, 'CONNECT_'),
    });
    return startProcess(javaCommand(runtime, 'org.apache.kafka.connect.cli.ConnectDistributed', file), { folder });
  },
};

/** Runs our own containers from the image's files, and the servers' from their jars. Prometheus and Grafana idle. */
export async function startContainer(container, place, image) {
  const [repository] = container.image.split(':');
  if (repository in STAND_INS) return STAND_INS[repository](place);
  if (repository !== 'tiffin') return { exited: new Promise(() => {}), stop: async () => {}, idle: true };
  const argv = [...(container.command ?? image.entrypoint), ...container.args].map(place.translate);
  return startProcess(argv, { folder: place.folder, cwd: image.root, env: { ...image.env, ...place.env } });
}
