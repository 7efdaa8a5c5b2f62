import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { filesUnder } from '../../scripts/files-under.js';

const page = readFileSync('docs/settings.md', 'utf8');
const listed = [...page.matchAll(/^\| `(\S+)` \|/gm)].map(([, name]) => name);

/** Only one process of Tiffin's gives these to another. */
const INTERNAL = ['TIFFIN_LOCAL_KEY_DIGEST', 'TIFFIN_LOCAL_TOKENS', 'TIFFIN_TEST_POSTGRES'];

test('docs/settings.md is what `npm run settings` writes', () => {
  expect(page).toBe(execFileSync(process.execPath, ['scripts/settings.js', '--print'], { encoding: 'utf8' }));
});

test('it has every setting that the source names, once', () => {
  const named = ['packages', 'services']
    .flatMap((parent) => readdirSync(parent).flatMap((name) => filesUnder(`${parent}/${name}/src`)))
    .filter((path) => !path.endsWith('.test.ts'))
    .flatMap((path) => readFileSync(path, 'utf8').match(/\b(TIFFIN|OTEL)_[A-Z_]*[A-Z]\b/g) ?? []);
  const known = [...INTERNAL, ...listed.map((name) => name.replace('<SERVICE>', 'ORDER'))];
  expect(new Set(named.filter((name) => !known.includes(name)))).toEqual(new Set());
  expect(listed).toEqual([...new Set(listed)]);
});

test('its defaults are those of the schemas', () => {
  for (const row of ['`TIFFIN_STEP_TIMEOUT` | `2m`', '`TIFFIN_TWO_PHASE_FROM` | `100000`', '`TIFFIN_PORT` | required'])
    expect(page).toContain(row);
});
