import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { repairs } from '@tiffin/audit';
import { readOperations } from '../support/api-document.ts';

const texts = Object.values(repairs).map((repair) => repair('ID', 'ID'));
const [CALL, COMMAND, PAGE] = [
  /(?:GET|PUT|POST) \/api[\w/:-]+/g,
  /tiffin (?:(?:calls|dead-letters) )?[\w-]+/g,
  /docs\/[\w-]+\.md#[\w-]+/g,
];
const named = (pattern) => [...new Set(texts.flatMap((text) => text.match(pattern) ?? []))];

test('each repair names a call, a command or a procedure', () => {
  expect(texts.filter((text) => ![CALL, COMMAND, PAGE].some((pattern) => text.match(pattern)))).toEqual([]);
});

test('each call that a repair names is in the API', async () => {
  const calls = named(CALL);
  const operations = (await readOperations()).map(({ name }) => name.replace(/\{\w+\}/g, 'ID'));
  expect(calls.length).toBeGreaterThan(5);
  expect(calls.filter((call) => !operations.includes(call))).toEqual([]);
});

test.each(named(COMMAND))('%s is a command', async (command) => {
  const words = command.split(' ').slice(1);
  const { stdout } = await promisify(execFile)(process.execPath, ['dist/packages/cli/src/main.js', ...words, '--help']);
  expect(stdout).toContain(`Usage: ${command} `);
});
