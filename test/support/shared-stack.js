import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { readSecrets, readStackFile } from 'tiffin/data-folder';
import { startSmtpServer } from './smtp-server.js';

/** The suites kill processes, and never the machine, so no commit has to wait for the disk. */
async function turnOffFsync(data) {
  const { hostname: host, port } = new URL(readStackFile(data).parts.find(({ name }) => name === 'postgres').url);
  const { postgresPassword: password } = readSecrets(data);
  const client = new pg.Client({ host, port, user: 'postgres', password, database: 'postgres', ssl: false });
  await client.connect();
  await client.query('alter system set fsync = off');
  await client.query('select pg_reload_conf()');
  await client.end();
}

/** Starts `tiffin up` for a project's suites, unless TIFFIN_TEST_EMBEDDED or TIFFIN_TEST_CDC names a running one. */
export async function startSharedStack(name, args, settings) {
  const variable = `TIFFIN_TEST_${name.toUpperCase()}`;
  if (process.env[variable]) return;
  const data = mkdtempSync(join(tmpdir(), `tiffin-${name}-`));
  const output = openSync(join(data, 'up.log'), 'a');
  const smtp = await startSmtpServer((mail) => appendFileSync(join(data, 'smtp.jsonl'), `${JSON.stringify(mail)}\n`));
  // The user's own settings, a Stripe key above all, stay out of the tests.
  const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith('TIFFIN_') || key === 'TIFFIN_CACHE');
  const up = spawn(process.execPath, ['bin/tiffin.js', 'up', '--port', '0', '--data', data, '--no-demo', ...args], {
    env: { ...Object.fromEntries(inherited), ...smtp.settings, ...settings },
    stdio: ['ignore', output, output],
  });
  process.on('exit', () => up.kill());
  (globalThis.sharedStacks ??= []).push({ up, data, smtp, exited: once(up, 'exit') });
  while (!existsSync(join(data, 'stack.json'))) {
    if (up.exitCode !== null || up.signalCode) throw new Error(readFileSync(join(data, 'up.log'), 'utf8'));
    await sleep(100);
  }
  await turnOffFsync(data);
  process.env[variable] = data;
}
