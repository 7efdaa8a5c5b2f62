// Follows docs/one-machine.md. Its `sh` blocks are run; its `bash` blocks would change the machine.
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSecrets, readStackFile } from '@tiffin/data-folder';
import { ownSetting } from '@tiffin/kit';
import { startSandbox } from '@tiffin/sandbox';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { CHECKOUT, cleanUp } from '../up-process.ts';
import { CLIENT_SECRET, startIssuer } from './issuer.ts';
import { emptyServer, UNIT } from './server.ts';

const PAGE = readFileSync(join(CHECKOUT, 'docs/one-machine.md'), 'utf8');
const BLOCKS = [...PAGE.matchAll(/^```sh\n(.*?)^```$/gms)].map(([, commands]) => commands);
const [DATABASE, SETTINGS, PROXY, SIGN_IN, ORDER, BACKUP, WATCH] = BLOCKS;
const CHECK_BACKUP = WATCH.match(/^tiffin backup.*/m)[0];
const READY = 'Tiffin is ready';

describeWith(['caddy', 'curl', 'jq', 'openssl', 'psql', 'systemd-analyze'])('one machine', () => {
  let server, issuer, sandbox, tiffin, data;
  const asOperator = (commands) => server.shell(SIGN_IN + commands, `${CLIENT_SECRET}\n`);
  const namesIn = (output) => new Set(output.match(/TIFFIN_\w+/g));

  async function placeOrder() {
    const order = JSON.parse((await asOperator(ORDER)).match(/^\{\n.*/ms)[0]);
    expect(order).toMatchObject({ state: 'APPROVED', total: 2150 });
    return order.id;
  }

  beforeAll(async () => {
    server = await emptyServer();
    data = server.localized('/var/lib/tiffin');
    await server.startPostgres();
    await server.shell(DATABASE + SETTINGS + PROXY);
    await server.stopPostgres();
    const { TIFFIN_STRIPE_KEY: secretKey, TIFFIN_CURRENCY: currency, ...settings } = server.settings();
    const webhook = {
      url: `http://${settings.TIFFIN_LISTEN}/api/payments/webhook`,
      secret: settings.TIFFIN_STRIPE_WEBHOOK_SECRET,
    };
    const dataDir = server.localized('/var/sandbox');
    sandbox = await startSandbox({
      host: '127.0.0.1',
      port: server.ports.stripe,
      dataDir,
      secretKey,
      currency,
      webhook,
    });
    issuer = await startIssuer(server.ports.issuer);
    await server.startCaddy();
  });

  afterAll(async () => {
    await server?.stop();
    issuer?.close();
    await sandbox?.close();
    await cleanUp();
  });

  test('the page has at most eight settings, which only root can read, and no block is left out here', () => {
    expect(Object.keys(server.settings()).length).toBeLessThanOrEqual(8);
    expect(statSync(server.localized('/etc/tiffin.env')).mode & 0o777).toBe(0o600);
    expect(BLOCKS.at(-1)).toBe(WATCH);
  });

  test('systemd finds no fault in the unit, and rates its exposure at most 2.5 of 10', async () => {
    writeFileSync(server.localized('/etc/tiffin.service'), server.localized(UNIT));
    expect(await server.shell('systemd-analyze verify --recursive-errors=no /etc/tiffin.service 2>&1')).toBe('');
    await server.shell('systemd-analyze security --offline=true --threshold=25 /etc/tiffin.service');
  });

  test('every missing setting is named at once, and nothing is stored', async () => {
    const required = Object.keys(server.settings()).filter((name) => name !== 'TIFFIN_LISTEN');
    const refused = server.startUnit(Object.fromEntries(required.map((name) => [name, undefined])));
    expect(await refused.exited).toBe(78);
    expect(namesIn(refused.output)).toEqual(new Set(required));
    expect(existsSync(data)).toBe(false);
  });

  test('so is every bad one, without its value', async () => {
    const bad = {
      TIFFIN_DATABASE_URL: `postgres://hidden@127.0.0.1:${server.ports.postgres}`,
      TIFFIN_JWT_ISSUER: 'http://hidden.invalid',
      TIFFIN_STRIPE_KEY: 'pk_test_hidden',
      TIFFIN_STRIPE_WEBHOOK_SECRET: 'hidden',
      TIFFIN_CURRENCY: 'hidden',
      TIFFIN_TIME_ZONE: 'hidden',
      TIFFIN_LISTEN: 'hidden',
      TIFFIN_ACCEPT_TIMEOUT: 'hidden',
      TIFFIN_VAT_BP: 'hidden',
      TIFFIN_LOCAL_TOKENS: 'hidden',
    };
    const refused = server.startUnit(bad);
    expect(await refused.exited).toBe(78);
    expect(namesIn(refused.output)).toEqual(new Set(Object.keys(bad)));
    expect(refused.output).not.toMatch(/hidden/i);
    expect(existsSync(data)).toBe(false);
  });

  test('it waits for PostgreSQL, and can be stopped meanwhile', async () => {
    const stopped = server.startUnit();
    await stopped.says('Waiting for PostgreSQL');
    expect(await stopped.stop()).toBe(0);

    tiffin = server.startUnit();
    await tiffin.says('Waiting for PostgreSQL');
    await server.startPostgres();
    await tiffin.says(READY);
    expect(tiffin.output).not.toMatch(/"level":"(warn|error)"/);
  });

  test('it has no demo data, and no sign-in or tokens of its own', async () => {
    expect(JSON.parse(await asOperator('api GET stores')).items).toEqual([]);
    const config = JSON.parse(await server.shell('curl -fsS https://orders.example.com/web-config.json'));
    expect(config).toMatchObject({ currency: 'EUR', local: false, oidc: { clientId: 'tiffin-web' } });
    await expect(server.shell('tiffin token operator me --data /var/lib/tiffin')).rejects.toThrow('OIDC provider');
    await expect(server.shell('tiffin up --port 0 --data /var/lib/tiffin')).rejects.toThrow('folder of tiffin run');
  });

  test('the first order is approved, and its ticket streams through the proxy', async () => {
    const signIn = SIGN_IN.replace('client_id=tiffin-operator', 'client_id=first-store');
    const token = await server.shell(`${signIn}printf %s "$TIFFIN_TOKEN"`, `${CLIENT_SECRET}\n`);
    const url = server.localized('https://orders.example.com/api/tickets/stream');
    const first = await placeOrder();
    const stream = server.start(['curl', '-fsSN', '-H', `Authorization: Bearer ${token}`, url]);
    await stream.says(first);
    await stream.says(await placeOrder());
    await stream.stop();
  });

  test('backups are turned on', async () => {
    await expect(server.shell(CHECK_BACKUP)).rejects.toMatchObject({ cause: { code: 1 } });
    await server.shell(BACKUP);
    await eventually(() => server.shell(CHECK_BACKUP));
  });

  test('it outlives a restart of PostgreSQL', async () => {
    await server.stopPostgres();
    await expect(asOperator('api GET orders')).rejects.toThrow('returned error: 503');
    await server.startPostgres();
    const holders = `runuser -u postgres -- psql -Atc "select count(*) from pg_locks join pg_stat_activity using (pid) where locktype = 'advisory' and application_name like 'tiffin run%'"`;
    await eventually(async () => expect(await server.shell(holders)).toBe('1\n'));
    await placeOrder();
  });

  test('a second copy, or one with a wrong password, ends and leaves the first alone', async () => {
    const { TIFFIN_DATABASE_URL: url } = server.settings();
    const elsewhere = { TIFFIN_LISTEN: `127.0.0.1:${server.ports.spare}` };
    const other = server.localized('/var/lib/other');
    for (const [changes, folder, code, cause] of [
      [{}, data, 78, 'TIFFIN_LISTEN'],
      [elsewhere, data, 1, 'in use by another tiffin run'],
      [elsewhere, other, 1, 'Another tiffin run is using the server'],
      [{ ...elsewhere, TIFFIN_DATABASE_URL: `${url}/tiffin_order` }, other, 1, 'Another tiffin run'],
      [{ ...elsewhere, TIFFIN_DATABASE_URL: url.replace('@', 'x@') }, other, 78, 'refuses the login'],
    ]) {
      const second = server.startUnit(changes, '--data', folder);
      await second.says(cause);
      expect(await second.exited).toBe(code);
    }
    expect(readSecrets(other)).toBeUndefined();
    await eventually(() => server.shell('tiffin status --data /var/lib/tiffin'));
  });

  test('SIGTERM stops it cleanly', async () => {
    expect(await tiffin.stop()).toBe(0);
    expect(tiffin.output).toContain('"stopped"');
    expect(readStackFile(data)).toBeUndefined();
  });

  test('tiffin serve, embedded, works without TIFFIN_SERVICE_URLS and TIFFIN_INTERNAL_CALLERS', async () => {
    const services = Object.entries(readSecrets(data).services);
    const secrets = services.flatMap(([name, { databasePassword, internalToken }]) => [
      [ownSetting(name, 'DATABASE_PASSWORD'), databasePassword],
      [ownSetting(name, 'INTERNAL_TOKEN'), internalToken],
    ]);
    const serve = server.start(['tiffin', 'serve', ...services.map(([name]) => name)], {
      ...server.settings(),
      ...Object.fromEntries(secrets),
      TIFFIN_TRANSPORT: 'embedded',
      TIFFIN_PORT: server.ports.internal,
      TIFFIN_PUBLIC_PORT: server.ports.listen,
      TIFFIN_JWT_AUDIENCE: 'tiffin',
      TIFFIN_STRIPE_URL: sandbox.url,
    });
    try {
      await eventually(async () =>
        expect((await fetch(`http://127.0.0.1:${server.ports.internal}/readyz`)).ok).toBe(true),
      );
      // A rebuild reads other services' /internal.
      await asOperator(`api GET orders/${await placeOrder()} && tiffin rebuild --url http://127.0.0.1:8080`);
    } finally {
      await serve.stop();
    }
  });

  test('it starts without its secrets.json, and on another address keeps the internal port to itself', async () => {
    rmSync(join(data, 'secrets.json'));
    const moved = server.startUnit({ TIFFIN_LISTEN: `127.0.0.2:${server.ports.listen}` });
    await moved.says(READY);
    const { url, parts } = readStackFile(data);
    expect((await fetch(`${url}/api/stores/first-store`)).status).toBe(200);
    expect((await fetch(`${url}/metrics`)).status).toBe(404);
    await expect(fetch(`${parts[0].url.replace('127.0.0.1', '127.0.0.2')}/metrics`)).rejects.toThrow('fetch failed');
    await moved.stop('SIGKILL');
  });

  test("after a crash it takes an order, and the operator's commands find nothing wrong", async () => {
    await server.startUnit().says(READY);
    await asOperator(`api POST tickets/${await placeOrder()}/accept '{"readyInMinutes": 20}'`);
    await eventually(async () =>
      expect(await asOperator(WATCH)).toContain('Orders: 5. In flight, and not judged: 0. Findings: 0.'),
    );
  });
});
