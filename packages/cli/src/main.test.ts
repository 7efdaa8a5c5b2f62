import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const HOOK = moduleOf(`
  import { writeSync } from 'node:fs';
  export function load(url, context, next) { writeSync(3, url + '\\n'); return next(url, context); }`);
const REGISTER = moduleOf(`import { register } from 'node:module'; register(${JSON.stringify(HOOK)});`);

/** Runs the built command in an empty folder and with no settings, so it ends once its code is loaded. */
function loadedBy(command) {
  const cwd = mkdtempSync(join(tmpdir(), 'tiffin-test-'));
  const args = ['--import', REGISTER, resolve('dist/packages/cli/src/main.js'), ...command.split(' ')];
  const { output } = spawnSync(process.execPath, args, { cwd, env: {}, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  rmSync(cwd, { recursive: true });
  const named = (pattern) => [...new Set(String(output[3]).match(pattern))].sort();
  return { packages: named(/(?<=\/dist\/packages\/)[^/]+/g), libraries: named(/(?<=\/node_modules\/)[^/]+/g) };
}

test.each([
  ['--help', []],
  ['token operator me', []],
  ['dead-letters', ['client', 'operations']],
  ['backup --check', ['backup']],
])('tiffin %s loads neither the kit nor its libraries', (command, own) => {
  expect(loadedBy(command)).toEqual({
    packages: ['cli', 'data-folder', 'system', ...own].sort((a, b) => a.localeCompare(b)),
    libraries: ['commander'],
  });
});

test('tiffin serve loads none of the other tools, and no Kafka client before it needs one', () => {
  const { packages, libraries } = loadedBy('serve order');
  expect(libraries).toContain('pg');
  expect(libraries).not.toContain('kafkajs');
  expect(packages).toEqual(['cli', 'contracts', 'data-folder', 'kit', 'launcher', 'store-access', 'system']);
});
