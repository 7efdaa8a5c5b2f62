import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const PRELUDE = `
import { command, commands, event, events, ignore, saga, subscribe, type Tx } from '@tiffin/kit';
import { z } from 'zod';
const data = z.object({ key: z.string() });
const key = (it: { key: string }): string => it.key;
export const topic = events('a', { One: event(data, key), Two: event(data, key) });
export const { Sure, Unsure, Needy } = commands('a', {
  Sure: command(data, key),
  Unsure: command(data, key, ['no']),
  Needy: command(data.extend({ more: z.string() }), key),
});
export const begun = saga<{ key: string }>('s', { version: 1 }).begin('first', { undo: Sure });
`;

const CASES = {
  complete: `subscribe(topic, { One: async () => {}, ...ignore('unused', 'Two') });
             begun.step('a', Unsure, { undo: Sure }).pivot('b', Unsure).retriable('c', Sure);`,
  'undecided-type': `subscribe(topic, { One: async () => {} });`,
  'beside-the-pivot': `begun.pivot('a', Sure).alongside('b', Sure);`,
  'refusable-beside-retriable': `begun.pivot('a', Sure).retriable('b', Sure).alongside('c', Unsure);`,
  'step-after-pivot': `begun.pivot('a', Sure).step('b', Sure);`,
  'two-pivots': `begun.pivot('a', Sure).pivot('b', Sure);`,
  'retriable-before-pivot': `begun.retriable('a', Sure);`,
  'refusable-retriable': `begun.pivot('a', Sure).retriable('b', Unsure);`,
  'refusable-undo': `begun.step('a', Sure, { undo: Unsure });`,
  'field-not-in-saga': `begun.step('a', Needy);`,
  'batch-of-tx': `export const inside = (tx: Tx): unknown => tx.batch;`,
};

test("an undecided message type, a saga in the wrong shape, and a use of the kit's batch do not compile", () => {
  mkdirSync('node_modules/.cache', { recursive: true });
  const folder = mkdtempSync('node_modules/.cache/compile-');
  try {
    for (const [name, code] of Object.entries(CASES)) writeFileSync(join(folder, `${name}.mts`), PRELUDE + code);
    const config = {
      extends: resolve('tsconfig.json'),
      files: Object.keys(CASES).map((name) => `${name}.mts`),
      include: [],
    };
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
    const { stdout } = spawnSync('node_modules/.bin/tsc', ['-p', folder], { encoding: 'utf8' });
    const failing = new Set(stdout.match(/[\w-]+(?=\.mts\(\d+,\d+\): error)/g));
    expect(failing).toEqual(new Set(Object.keys(CASES).filter((name) => name !== 'complete')));
    expect(stdout).toContain("Property 'Two' is missing");
  } finally {
    rmSync(folder, { recursive: true });
  }
});
