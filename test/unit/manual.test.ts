// What can be checked of the manual without a stack. test/slow/manual.test.ts runs its commands.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { Script } from 'node:vm';
import { describeRoutes } from 'tiffin/kit';
import { filesUnder } from '../../scripts/files-under.js';
import { blocksOf, GENERATED, isRunElsewhere, MANUAL, ON_LOCAL_STACK, textOf } from '../support/manual.ts';

const PAGES = ['README.md', 'CONTRIBUTING.md', ...MANUAL];
const blocksIn = (...languages) => PAGES.flatMap((page) => blocksOf(page, ...languages));
const placesOf = (blocks) => blocks.map(({ page, heading }) => `${page}: ${heading}`);
const matchesOf = (pattern) => [...new Set(PAGES.flatMap((page) => textOf(page).match(pattern) ?? []))];

test('the manual has at most 22 pages besides the generated ones, and the README leads to each', () => {
  expect(MANUAL.length).toBeLessThanOrEqual(22);
  expect([...MANUAL, ...GENERATED].filter((page) => !textOf('README.md').includes(`(${page})`))).toEqual([]);
});

test('each block is of a kind that a test checks, or is output or a diagram', () => {
  const only =
    (...pages) =>
    ({ page }) =>
      pages.some((name) => page === `docs/${name}.md`);
  const checked = {
    sh: (block) => ON_LOCAL_STACK.includes(block.page) || isRunElsewhere(block),
    sql: only('tutorial', 'runbooks', 'recovery'),
    yaml: only('kubernetes', 'monitoring'),
    csv: only('api'),
  };
  const anywhere = ['bash', 'ts', 'js', 'json', 'ini', 'text', 'mermaid'];
  expect(placesOf(blocksIn().filter((it) => !anywhere.includes(it.lang) && !checked[it.lang]?.(it)))).toEqual([]);
});

test('TypeScript is a file that a test writes, or an excerpt of one that is compiled or run', () => {
  // Prettier lays an excerpt out anew.
  const bare = (code) => code.replace(/[\s,;]/g, '');
  const sources = [
    'examples',
    'template',
    'test/slow/upgrade',
    ...readdirSync('services').map((it) => `services/${it}/src`),
  ]
    .flatMap(filesUnder)
    .map((path) => bare(readFileSync(path, 'utf8')));
  const excerpts = blocksIn('ts').filter((block) => !(block.file && isRunElsewhere(block)));
  expect(excerpts.length).toBeGreaterThan(20);
  expect(placesOf(excerpts.filter(({ text }) => !sources.some((it) => it.includes(bare(text)))))).toEqual([]);
});

test.each([
  ['bash', (text) => execFileSync('bash', ['-n'], { input: text })],
  ['js', (text) => new Script(text)],
  ['json', JSON.parse],
  ['ini', (text) => expect(Object.keys(parseEnv(text))).toHaveLength(text.trim().split('\n').length)],
])('each %s block parses', (language, parse) => {
  expect(blocksIn(language)).not.toEqual([]);
  for (const { text } of blocksIn(language)) parse(text);
});

describe('whatever the manual names exists:', () => {
  const helps = new Map();
  function helpOf(program, words) {
    const key = [program, ...words].join(' ');
    if (!helps.has(key))
      helps.set(key, spawnSync(process.execPath, [program, ...words, '--help'], { encoding: 'utf8' }).stdout);
    return helps.get(key);
  }

  /** Follows the words down the program's commands, and looks for each option in the last one's help. */
  function accepts(program, line) {
    const words = line.split(' ');
    const path = [];
    for (const word of words) {
      const commands = helpOf(program, path).split('\nCommands:\n')[1];
      if (!commands || !/^[a-z]/.test(word)) break;
      if (!new RegExp(`^  ${word}\\b`, 'm').test(commands)) return false;
      path.push(word);
    }
    const options = words.flatMap((word) => /^--[a-z-]+/.exec(word) ?? []);
    return options.every((option) => new RegExp(`${option}\\s`).test(helpOf(program, path)));
  }

  test('commands and their options', () => {
    const lines = [
      ...matchesOf(/(?<=(?:`|^ *|npx |-- |\$\()tiffin )[a-z][^`\n|#;)>&]*/gm),
      ...matchesOf(/(?<=npm start -- )--[^`\n|#;]*/g).map((options) => `up ${options}`),
    ];
    expect(lines.length).toBeGreaterThan(50);
    expect(lines.filter((line) => !accepts('dist/packages/cli/src/main.js', line))).toEqual([]);
  });

  test('npm scripts, and the files that commands name', () => {
    const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(matchesOf(/(?<=npm run )[a-z][\w:-]*/g).filter((name) => !(name in scripts))).toEqual([]);
    const paths = blocksIn('bash').flatMap(({ text }) => text.match(/(?<=\s)(charts|k8s|scripts)\/[\w./-]+/g) ?? []);
    expect(paths.length).toBeGreaterThan(5);
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  });

  test('settings', () => {
    const forTests = ['test', 'packages/testing']
      .flatMap(filesUnder)
      .map((path) => readFileSync(path, 'utf8'))
      .join();
    const isKnown = (name) =>
      name.startsWith('TIFFIN_TEST_')
        ? forTests.includes(name)
        : textOf('docs/settings.md').includes(`| \`${name}\` |`);
    expect(matchesOf(/\b(TIFFIN|OTEL)_[A-Z_<>]*[A-Z]\b/g).filter((name) => !isKnown(name))).toEqual([]);
  });

  test('calls of the API', async () => {
    const calls = [];
    for (const name of readdirSync('services')) {
      const { definition } = (await import(`../../dist/services/${name}/src/index.js`)).default;
      for (const [path, methods] of Object.entries(definition ? describeRoutes(definition) : {}))
        calls.push(...Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`));
    }
    // A page may leave out /api, and /api/settlement.
    const patternOf = (call) => {
      const [method, path] = call.split(' ');
      const segments = path
        .replace(/\/$/, '')
        .split('/')
        .map((it) => (/^[:A-Z]/.test(it) ? '[^/]+' : it));
      return new RegExp(`^${method} (/api(/settlement)?)?${segments.join('/')}${path.endsWith('/') ? '/' : '$'}`);
    };
    const named = matchesOf(/(?<=`)(GET|PUT|PATCH|POST|DELETE) \/(?!sandbox|local-sign-in|internal)[^`?\s]+/g);
    expect(named.length).toBeGreaterThan(80);
    expect(named.filter((call) => !calls.some((it) => patternOf(call).test(it)))).toEqual([]);
  });
});
