import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureSecrets, writeStackFile } from '@tiffin/data-folder';
import { databaseConfig, databaseName, withClient } from '@tiffin/kit';
import { serverUser, startTemporaryPostgres } from '@tiffin/local-servers';
import { sandboxOf } from '@tiffin/marketplace';
import { layOut, portsNeeded } from '@tiffin/stack';
import { localUrl, LOOPBACK, reservePorts, Supervisor, waitForHttp, waitUntil } from '@tiffin/system';
import * as environment from '../../../packages/stack/src/plan/environment.ts';
import { describeWith } from '../../support/programs.ts';
import { CHECKOUT, cleanUp, temporaryFolder, TIFFIN } from '../up-process.ts';
import { createDatabase, login, startNotes, stopNotes } from './notes-service.ts';

const stateful = readdirSync(join(CHECKOUT, 'services')).filter((name) => name !== 'gateway');
const shape = { services: [...stateful, 'gateway'], transport: 'embedded', replicas: 1 };

describeWith(['pgbouncer'])('through PgBouncer', () => {
  let postgres, supervisor, block, plan, url;

  /** All is as PgBouncer has it by default, but for the pool of the database `tiffin_shared`. */
  async function startPgBouncer(folder, port) {
    const server = `host=${LOOPBACK} port=${postgres.admin.port}`;
    const users = stateful.map((name) => `"${databaseName(name)}" "${plan.secrets.services[name].databasePassword}"`);
    writeFileSync(join(folder, 'users'), [...users, '"tiffin_notes" "secret"', '"tiffin_shared" "secret"'].join('\n'));
    const settings = `[databases]
* = ${server}
tiffin_shared = ${server} pool_mode=transaction
[pgbouncer]
listen_addr = ${LOOPBACK}
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = ${join(folder, 'users')}
`;
    writeFileSync(join(folder, 'pgbouncer.ini'), settings);
    const answers = () => withClient(databaseConfig(url, login('notes')), async () => true);
    await supervisor.start({
      name: 'pgbouncer',
      url,
      tier: 'storage',
      runAs: serverUser().runAs,
      argv: ['pgbouncer', join(folder, 'pgbouncer.ini')],
      stopSignal: 'SIGKILL',
      ready: (signal) => waitUntil('PgBouncer', answers, { signal }),
    });
  }

  beforeAll(async () => {
    const dataFolder = temporaryFolder();
    supervisor = new Supervisor({ logsFolder: dataFolder });
    [postgres, block] = await Promise.all([startTemporaryPostgres(), reservePorts(dataFolder, portsNeeded(shape))]);
    const secrets = { ...ensureSecrets(dataFolder, shape.services), postgresPassword: postgres.admin.password };
    plan = { ...layOut(shape, block.first, 0), dataFolder, secrets, stateful, userEnv: {} };
    plan.standIns = sandboxOf(plan);
    url = `postgres://${LOOPBACK}:${plan.ports.postgres}`;
    for (const name of ['notes', 'shared']) await createDatabase(postgres.admin, name);
    await startPgBouncer(dataFolder, plan.ports.postgres);
  });
  afterEach(stopNotes);
  afterAll(async () => {
    await supervisor.stop();
    await Promise.all([postgres.stop(), block.release(), cleanUp()]);
  });

  test('a session has the same settings as a direct one', async () => {
    for (const server of [url, postgres.url]) {
      const { db } = await startNotes('notes', { TIFFIN_DATABASE_URL: server });
      const settings = await db.one`
        select json_object_agg(name, setting) as set from pg_settings
        where source = 'session' and name ~ 'timeout|tcp|seqscan|jit'`;
      expect(settings.set).toEqual({
        enable_seqscan: 'off',
        jit: 'off',
        idle_in_transaction_session_timeout: '10000',
        lock_timeout: '15000',
        tcp_keepalives_idle: '5',
        tcp_keepalives_interval: '5',
        tcp_keepalives_count: '3',
        tcp_user_timeout: '20000',
      });
    }
  });

  test('a slow statement is waited for', async () => {
    const { db } = await startNotes('notes', { TIFFIN_DATABASE_URL: url });
    expect(await db.one`select 1 as n from pg_sleep(4)`).toEqual({ n: 1 });
  });

  test('a service refuses a pool in transaction mode', async () => {
    await expect(startNotes('shared', { TIFFIN_DATABASE_URL: url })).rejects.toMatchObject({
      name: 'StartRefused',
      message: expect.stringContaining('Set its pool_mode to session'),
    });
  });

  test('an order is approved', async () => {
    const start = (name, port, args, env, probe) =>
      supervisor.start({
        name,
        url: localUrl(port),
        tier: 'service',
        argv: [...TIFFIN, ...args],
        env,
        ready: (signal) => waitForHttp(name, localUrl(port) + probe, { signal }),
      });
    const [app] = plan.processes;
    await supervisor.run('provision', 'Provisioning', {
      argv: [...TIFFIN, 'provision'],
      env: { ...environment.provisionEnvironment(plan), TIFFIN_DATABASE_URL: postgres.url },
    });
    await start('sandbox', plan.ports.standIn, ['sandbox'], plan.standIns.parts[0].env, '/healthz');
    await start('app', app.port, ['serve', ...app.services], environment.serviceEnvironment(plan, app), '/readyz');
    writeStackFile(plan.dataFolder, { url: localUrl(plan.ports.public), parts: supervisor.parts() });
    process.env.TIFFIN_TEST_EMBEDDED = plan.dataFolder;
    const { openShop } = await import('../../support/shop.ts');

    const shop = await openShop();
    expect(await shop.approved()).toMatchObject({ state: 'APPROVED' });
  });
});
