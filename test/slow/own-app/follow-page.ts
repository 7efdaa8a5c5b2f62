// Installs Tiffin as a user would, and follows docs/your-app.md. test/cluster/own-app.test.ts deploys the app.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findStack } from '@tiffin/client';
import { parseAllDocuments } from 'yaml';
import { eventually } from '../../support/eventually.ts';
import { shell } from '../shell.ts';
import { cleanUp, run, stopAll, temporaryFolder, UpProcess } from '../up-process.ts';
import { ADD, BOOK, CHECK, DEPLOY, ENDINGS, FILES, MAKE, OPERATE, ROOMS_TAKEN, START, TOKEN } from './page.ts';

const FOOD = /kitchen|stripe|sandbox|payout|currency|rider/i;

const OWN_SERVICE = `
import { settlementEvents } from 'tiffin/contracts';
import { defineService, ignore, subscribe } from 'tiffin/kit';

// @ts-expect-error: a type is left out
subscribe(settlementEvents, ignore('unused', 'PayoutChanged'));
const payouts = subscribe(settlementEvents, {
  PayoutChanged: (tx, { amount }) => tx.one\`insert into payouts values (\${amount.toFixed()})\`,
  ...ignore('unused', 'SettlementChanged'),
});
console.log(defineService({ name: 'own', migrations: new URL('.', import.meta.url), subscriptions: [payouts] }).reads.join());
`;

/** The folder in npm's cache where npx has installed the package. */
async function installedByNpx(source) {
  const cache = join((await run(['npm', 'config', 'get', 'cache'])).trim(), '_npx');
  const [mark] = /tiffin-test-\w+/.exec(source);
  const isOurs = (path) => existsSync(path) && readFileSync(path, 'utf8').includes(mark);
  return readdirSync(cache)
    .map((name) => join(cache, name))
    .find((folder) => isOurs(join(folder, 'package.json')));
}

/** `prepare` gives what the page calls TIFFIN, and the folder that holds it. */
export function followPage(prepare) {
  let app, installed, tested;
  const inApp = (commands) => shell(commands, app);

  beforeAll(async () => {
    const [{ source, folder }, parent] = [await prepare(), temporaryFolder()];
    tested = await shell(`exec 2>&1\n${MAKE}`, parent, { TIFFIN: source, npm_config_prefer_offline: 'true' });
    [app, installed] = [join(parent, 'hotel'), await installedByNpx(source)];
    rmSync(folder, { recursive: true });
  });
  afterEach(stopAll);
  afterAll(async () => {
    await cleanUp();
    if (installed) rmSync(installed, { recursive: true });
  });

  test('outside an app the package is the marketplace, and places an order', async () => {
    expect(['tiffin/packages', 'esbuild'].filter((path) => existsSync(join(installed, 'node_modules', path)))).toEqual(
      [],
    );
    const cwd = temporaryFolder();
    const up = await new UpProcess([join(installed, 'node_modules/.bin/tiffin'), 'up'], join(cwd, '.tiffin'), {
      cwd,
    }).ready();
    await up.placeApprovedOrder();
    for (const path of ['/api/docs', '/', '/app.js', '/demo/dal.svg'])
      expect((await fetch(up.stack.url + path)).status).toBe(200);
    expect(await up.signalGroup('SIGINT')).toBe(0);
  });

  test("the app's tests pass, on the same Tiffin that made it, whose source is gone", async () => {
    expect(tested).toMatch(/Tests: +3 passed, 3 total/);
    expect(await run(['diff', '-r', ...[app, installed].map((it) => join(it, 'node_modules/tiffin/dist'))])).toBe('');
    await expect(inApp(`${installed}/node_modules/.bin/tiffin up`)).rejects.toThrow('has its own copy of Tiffin');
    await expect(shell(`${installed}/node_modules/.bin/tiffin new app hotel`, join(app, '..'))).rejects.toThrow(
      'is not an empty folder',
    );
    expect(await inApp('npx tiffin --help')).not.toMatch(FOOD);
  });

  test("the marketplace's contracts have their types there", async () => {
    writeFileSync(join(app, 'own.mts'), OWN_SERVICE);
    const tsc = 'npx tsc --ignoreConfig --strict --module nodenext --target es2023 --skipLibCheck --types node own.mts';
    expect(await inApp(`${tsc} && node own.mjs && rm own.m?s`)).toBe('tiffin.settlement.events\n');
  });

  /** Runs `action` while a file of the app is changed. */
  async function withEdit(file, edit, action) {
    const path = join(app, file);
    const before = readFileSync(path, 'utf8');
    writeFileSync(path, edit(before));
    try {
      await action();
    } finally {
      writeFileSync(path, before);
    }
  }

  const UP = 'node_modules/.bin/tiffin up --port 0';
  test.each([
    ['package.json', '"tiffin": {', '"tifin": {', UP, 'lacks the field that makes it an app'],
    ['package.json', '"demo":', '"demos":', UP, 'Cannot read tiffin.demos in'],
    ['package.json', '"demo.ts"', '"demo.ts",', UP, /tiffin: .*package.json: .*JSON/],
    ['docs/messages.md', /[^]*/, '# Mine', 'npx tiffin contracts', 'messages.md was not written by this command'],
    ['demo.ts', /$/, "import './services/rooms/src/index.ts';", UP, 'demo.ts imports services/rooms/src/index.ts'],
    ['services/rooms/migrations/001-holds.sql', /$/, 'drop table hold;', UP, 'rooms/migrations/001-holds.sql: table'],
    ['demo.ts', /[^]*/, "export default () => { throw new Error('boom'); };", UP, /demo failed[^]*boom/],
  ])('in %s, %s as %s is refused by name', (file, from, to, command, message) =>
    withEdit(
      file,
      (text) => text.replace(from, to),
      () => expect(inApp(command)).rejects.toThrow(message),
    ),
  );

  test('a service is added, and passes its checks', async () => {
    await inApp(ADD);
    for (const { file, text } of FILES) writeFileSync(join(app, file), text);
    expect(await inApp(`exec 2>&1\n${CHECK}`)).toMatch(/Findings: 0[^]*Tests: +4 passed, 4 total/);
    expect(readFileSync(join(app, 'docs/messages.md'), 'utf8')).toContain('| `BookingConfirmed` | cleaning |');
  });

  test.each(START.trim().split('\n'))('after %s, one saga completes and one is undone', async (line) => {
    rmSync(join(app, '.tiffin'), { recursive: true, force: true });
    const command = line.includes(' -- ') ? line.split(' ') : [...line.split(' '), '--'];
    const up = await new UpProcess(command, join(app, '.tiffin'), { cwd: app }).ready();
    const { url, parts } = up.stack;
    expect(up.output + parts.map(({ name }) => name).join()).not.toMatch(FOOD);

    expect(await inApp((TOKEN + BOOK).replace('http://127.0.0.1:8080', url))).toContain(ENDINGS);
    const operator = await findStack({ data: up.data }).as('operator', 'test');
    await eventually(async () => {
      expect(await operator.get('/api/rooms/taken?night=2030-05-01')).toEqual(JSON.parse(ROOMS_TAKEN));
      expect((await operator.get('/api/cleaning')).items).toMatchObject([{ text: 'Prepare 101 for 2030-05-01' }]);
    });
    expect(await up.pasteCurl()).toMatch(/^[\da-f-]{36}$/);

    // From any of its folders, and while its source is half edited.
    const broken = join(app, 'services/broken/src');
    await inApp(`mkdir -p ${broken} && echo 'export default (' >${broken}/index.ts`);
    await eventually(async () => expect(await shell(OPERATE, broken)).toMatch(/^rooms +1\/1[^]*Healthy\./m));
    rmSync(join(broken, '..'), { recursive: true });
  });

  test('its values render both charts, with its services, and with dashboards and alerts that know no food', async () => {
    const [infra, services] = DEPLOY.match(/^helm install .*?(?= --wait)/gm).map((it) =>
      it.replace('install', 'template'),
    );
    const withMonitoring =
      '--set dashboards.enabled=true,prometheusRule.enabled=true,services.rooms.secretEnv.KEY.name=a,services.rooms.secretEnv.KEY.key=b';
    const rendered = [await inApp(infra), await inApp(`${services} ${withMonitoring}`)];
    const deployed = parseAllDocuments(rendered[1])
      .map((it) => it.toJS())
      .filter((it) => it?.kind === 'Deployment');
    expect(deployed.map(({ metadata }) => metadata.name)).toEqual(
      ['bookings', 'cleaning', 'gateway', 'monitor', 'rooms'].map((it) => `hotel-${it}`),
    );
    expect(deployed.at(-1).spec.template.spec.containers[0].env).toContainEqual({
      name: 'KEY',
      valueFrom: { secretKeyRef: { name: 'a', key: 'b' } },
    });
    for (const text of rendered) {
      for (const name of ['tiffin-pipeline', 'tiffin-sagas', 'TiffinSagaStuck', 'TiffinSlotLost'])
        expect(text).toContain(name);
      expect(text).not.toMatch(/\b(kitchen|stripe|sandbox|payouts?|orders?|riders?)\b/i);
    }
  });
}
