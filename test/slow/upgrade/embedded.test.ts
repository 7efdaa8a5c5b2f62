import { rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { migrationsSince } from '../../../scripts/releases.js';
import { CHECKOUT, run, temporaryFolder } from '../up-process.ts';
import { Installation } from './installation.ts';
import { newSchema, schemaDifferences } from './schema.ts';
import { RELEASES, testUpgrade } from './upgrade-suite.ts';

async function copyOf(...paths) {
  const copy = temporaryFolder();
  await run(['cp', '-a', ...paths, copy]);
  return copy;
}

/** Starts today's build, less one migration, on a copy of the data. Gives what the upgrade test holds against it. */
async function faultsWithout(migration, data) {
  const build = await copyOf(join(CHECKOUT, 'dist'), join(CHECKOUT, 'package.json'));
  symlinkSync(join(CHECKOUT, 'node_modules'), join(build, 'node_modules'));
  rmSync(join(build, 'dist', migration));
  const tiffin = new Installation([], await copyOf(`${data}/.`));
  try {
    await tiffin.start(build);
    return await schemaDifferences(tiffin);
  } catch (error) {
    // A later migration, or the start itself, needs what is missing.
    if (/ does not exist/.test(error.message)) return ['the start is refused'];
    throw error;
  } finally {
    await tiffin.stop();
    rmSync(tiffin.data, { recursive: true });
  }
}

describe.each(RELEASES)('an upgrade from $version on the embedded stack', (release) => {
  let asReleased;
  testUpgrade(release, [], async (data) => (asReleased = await copyOf(`${data}/.`)));

  const added = release === RELEASES.at(-1) ? migrationsSince(CHECKOUT, release) : [];

  test('the schema that it is compared with names each new migration', async () => {
    const named = (await newSchema()).map((line) => /migration (\S+)$/.exec(line)?.[1]);
    expect(added.filter((migration) => !named.includes(basename(migration, '.sql')))).toEqual([]);
  });

  // Each start takes seconds, and the names show any other migration as they show these.
  for (const migration of new Set([...added.slice(0, 1), ...added.slice(-1)])) {
    test(`it fails without ${migration}`, async () => {
      const faults = await faultsWithout(migration, asReleased);
      expect(faults).toContainEqual(
        expect.stringMatching(`the start is refused|missing .* ${basename(migration, '.sql')}$`),
      );
    });
  }
});
