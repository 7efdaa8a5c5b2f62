// A stack of a benchmark's own, and its clients.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { buildOrExit } from '../scripts/build.js';

await buildOrExit();
const { mintToken, readSecrets, readStackFile } = await import('tiffin/data-folder');
const { databaseConfig, databaseName } = await import('tiffin/kit');

export async function until(check) {
  const deadline = Date.now() + 600_000;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Still waiting after ten minutes for ${String(check)}`);
    await sleep(250);
  }
}

async function clientsOf(data) {
  const { url, parts, stripeKey } = readStackFile(data);
  const part = (name) => parts.find((it) => it.name === name) ?? parts.find((it) => it.name === 'app');
  const authorization = `Bearer ${await mintToken(data, 'operator', 'bench')}`;
  async function connect(service) {
    const [name, password] = [databaseName(service), readSecrets(data).services[service].databasePassword];
    const client = new pg.Client(databaseConfig(part('postgres').url, { user: name, password, database: name }));
    await client.connect();
    return client;
  }
  return {
    url,
    parts,
    part,
    tokenOf: (role, id) => mintToken(data, role, id),
    /** As an operator. A refusal gives undefined. */
    async api(method, path, body) {
      const headers = { authorization, 'idempotency-key': randomUUID() };
      const response = await fetch(`${url}/api${path}`, { method, headers, body: body && JSON.stringify(body) });
      const text = await response.text();
      return response.ok ? JSON.parse(text) : undefined;
    },
    async sandbox(path, body) {
      const headers = { authorization: `Bearer ${stripeKey}`, 'content-type': 'application/json' };
      const response = await fetch(`${part('sandbox').url}/sandbox/${path}`, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`The sandbox answered ${response.status}`);
    },
    connect,
    async sql(service, text) {
      const client = await connect(service);
      return (await client.query(text).finally(() => client.end())).rows;
    },
  };
}

/** `checkout` is the folder whose Tiffin runs. */
export async function withStack({ cdc, settings, checkout = join(import.meta.dirname, '..') }, action) {
  const data = mkdtempSync(join(tmpdir(), 'tiffin-bench-'));
  // The user's own settings, a Stripe key above all, stay out of the benchmark.
  const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith('TIFFIN_') || key === 'TIFFIN_CACHE');
  const command = [join(checkout, 'bin/tiffin.js'), 'up', '--port', '0', '--no-demo'];
  const up = spawn(process.execPath, [...command, '--data', data, ...(cdc ? ['--cdc'] : [])], {
    env: { ...Object.fromEntries(inherited), TIFFIN_RATE_LIMIT: '0', ...settings },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(up, 'exit');
  try {
    await until(() => {
      if (up.exitCode !== null) throw new Error('The stack did not start');
      return existsSync(join(data, 'stack.json'));
    });
    return await action({ ...(await clientsOf(data)), pid: up.pid });
  } finally {
    up.kill();
    await exited;
    rmSync(data, { recursive: true, force: true });
  }
}
