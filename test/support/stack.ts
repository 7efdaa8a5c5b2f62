import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mintToken, readSecrets, readStackFile } from '@tiffin/data-folder';
import { databaseConfig, databaseName } from '@tiffin/kit';
import pg from 'pg';
import { createClient } from '../../packages/testing/src/client.ts';
import { eventually } from './eventually.ts';

export const isCdc = globalThis.STACK === 'cdc';
export const sagaStyle = globalThis.STACK_SETTINGS?.TIFFIN_ORDER_SAGA ?? 'orchestration';
export const dataFolder = process.env[isCdc ? 'TIFFIN_TEST_CDC' : 'TIFFIN_TEST_EMBEDDED'];
/** In test/market the services run on a testbed. It has no gateway, command or processes to kill. */
const market = globalThis.STACK === 'testbed' ? await import('./market.ts') : undefined;
export const { url, stripeKey } = market
  ? { url: market.testbed.url, stripeKey: market.sandbox.settings.TIFFIN_STRIPE_KEY }
  : readStackFile(dataFolder);

export const unique = (prefix) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A part by name. On the embedded stack every service is the part `app`. */
export function part(name) {
  const { parts } = readStackFile(dataFolder);
  return parts.find((it) => it.name === name) ?? parts.find((it) => it.name === 'app');
}

export const sandboxUrl = () => (market?.sandbox ?? part('sandbox')).url;

export const as = (role, id) => market?.testbed.as(role, id) ?? createClient(url, id, mintToken(dataFolder, role, id));

/** Calls with an API key's secret in place of a token. */
export const withKey = ({ id, secret }) => createClient(url, id, Promise.resolve(secret));

export const operator = as('operator', 'tests');

/** Waits until the operator reads `expected` at the path, and gives the whole answer. */
export const reads = (path, expected) =>
  eventually(async () => {
    const body = await operator.get(path);
    expect(body).toMatchObject(expected);
    return body;
  });

/** Connects with a service's own login, by default to its own database. */
export async function connectAs(service, database = databaseName(service)) {
  const user = databaseName(service);
  const client = new pg.Client(
    market
      ? market.testbed.connectionOf(service)
      : databaseConfig(part('postgres').url, {
          user,
          password: readSecrets(dataFolder).services[service].databasePassword,
          database,
        }),
  );
  await client.on('error', () => {}).connect();
  return client;
}

export async function sql(service, text, values) {
  const client = await connectAs(service);
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** Makes a service's writes to a table fail where `condition` holds, until the returned function is called. */
export async function breakWrites(service, table, condition) {
  const name = pg.escapeIdentifier(unique('broken'));
  await sql(service, `alter table ${table} add constraint ${name} check (not (${condition})) not valid`);
  return () => sql(service, `alter table ${table} drop constraint if exists ${name}`);
}

/** The sum of a metric's series that have all the given labels. */
export async function metric(service, name, labels = {}) {
  if (market) return market.testbed.metric(name, { service, ...labels });
  const text = await (await fetch(`${part(service).url}/metrics`)).text();
  const wanted = Object.entries({ service, ...labels }).map(([label, value]) => `${label}="${value}"`);
  return text
    .split('\n')
    .filter((line) => line.startsWith(`${name}{`) && wanted.every((pair) => line.includes(pair)))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

export const tiffin = (...args) =>
  new Promise((resolve) =>
    execFile(
      process.execPath,
      ['dist/packages/cli/src/main.js', ...args, '--data', dataFolder],
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );

export const isReady = (name) =>
  eventually(async () => expect((await fetch(`${part(name).url}/readyz`)).status).toBe(200));

/** Sends SIGKILL to a part, and waits until `up` has started another in its place. */
export async function kill(name) {
  const { pid } = part(name);
  process.kill(pid, 'SIGKILL');
  await eventually(() =>
    expect(readStackFile(dataFolder).parts.find((it) => it.name === part(name).name).pid).not.toBe(pid),
  );
}

export async function whileFrozen(name, action) {
  const { pid } = part(name);
  process.kill(pid, 'SIGSTOP');
  try {
    return await action();
  } finally {
    process.kill(pid, 'SIGCONT');
  }
}

/** Replays a key's dead letters until nothing of it is parked. */
export const letParkedThrough = (service, key) =>
  eventually(async () => {
    const parked = await sql(service, 'select id, dead from kit.parked where key = $1', [key]);
    for (const { id } of parked.filter(({ dead }) => dead))
      await operator.send('POST', `/api/dead-letters/${service}/${id}/replay`);
    expect(parked).toEqual([]);
  });
