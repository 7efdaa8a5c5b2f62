import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { git } from '../../scripts/releases.js';

const SCRIPT = fileURLToPath(new URL('../../scripts/check-migrations.js', import.meta.url));
const KIT = 'packages/kit/migrations';
const ORDER = 'services/order/migrations';

let root;
const at = (path) => join(root, path);

function write(path, text = `-- Up Migration\n-- ${path}\n`) {
  mkdirSync(dirname(at(path)), { recursive: true });
  appendFileSync(at(path), text);
}

function commit() {
  const settings = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  git(root, 'add', '.');
  git(root, ...settings, 'commit', '--quiet', '--message', 'Work');
  return git(root, 'rev-parse', 'HEAD').trim();
}

const release = (version) => write('.ci/releases', `${version} ${commit()}\n`);

function check(cwd = root) {
  const { status, stderr } = spawnSync(process.execPath, [SCRIPT], { cwd, encoding: 'utf8' });
  return { status, faults: stderr.split('\n').filter(Boolean) };
}

const refusal = (text) => ({ status: 1, faults: [expect.stringContaining(text)] });

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'tiffin-releases-'));
  git(root, 'init', '--quiet');
  for (const path of [`${KIT}/001-messages.sql`, `${ORDER}/001-orders.sql`, `${ORDER}/003-stock.sql`]) write(path);
  write('packages/kit/test/migrations/001-notes.sql');
  release('1.0.0');
});

afterEach(() => rmSync(root, { recursive: true }));

test("the next migration, a new service's first, and an edit to one that is not released pass", () => {
  for (const path of [`${KIT}/002-timers.sql`, `${ORDER}/004-tips.sql`, 'services/reviews/migrations/001-reviews.sql'])
    write(path);
  commit();
  write(`${ORDER}/004-tips.sql`, 'select 1;');
  write('packages/kit/test/migrations/001-notes.sql', 'select 1;');
  expect(check()).toEqual({ status: 0, faults: [] });
});

test.each([`${KIT}/001-messages.sql`, `${ORDER}/003-stock.sql`])(
  'an edit to %s is refused, committed or not',
  (path) => {
    write(path, 'select 1;');
    expect(check()).toEqual(refusal(`${path} is in release 1.0.0, and has been edited`));
    commit();
    expect(check()).toEqual(refusal(`${path} is in release 1.0.0, and has been edited`));
  },
);

test.each([
  ['removal', (path) => rmSync(path)],
  ['rename', (path) => renameSync(path, at(`${ORDER}/004-stock.sql`))],
])('the %s of a released migration is refused', (_, change) => {
  change(at(`${ORDER}/003-stock.sql`));
  expect(check()).toEqual(refusal(`${ORDER}/003-stock.sql is in release 1.0.0, and has been removed or renamed`));
});

test.each(['002-tips.sql', '003-tips.sql', 'tips.sql'])('%s is refused beside a released 003', (name) => {
  write(`${ORDER}/${name}`);
  expect(check()).toEqual(refusal(`${name} is new since release 1.0.0, so its name must begin with a number above 3`));
});

test("one more line protects a later release's migrations", () => {
  write(`${ORDER}/004-tips.sql`);
  release('1.1.0');
  write(`${ORDER}/004-tips.sql`, 'select 1;');
  expect(check()).toEqual(refusal('004-tips.sql is in release 1.1.0, and has been edited'));
});

test('a shallow clone is told to fetch its history', () => {
  commit();
  git(root, 'clone', '--quiet', '--depth=1', pathToFileURL(root).href, 'shallow');
  expect(check(at('shallow'))).toEqual(refusal('git fetch --unshallow'));
});

test.each(['', '1.0.0 main'])('the list "%s" is refused', (text) => {
  writeFileSync(at('.ci/releases'), text);
  expect(check()).toEqual(refusal('Expected a version, a space and a full commit hash'));
});
