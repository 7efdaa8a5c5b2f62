// The releases that today's code must upgrade from. `root` is the top folder of a clone.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { filesUnder } from './files-under.js';

const LIST = '.ci/releases';
const MIGRATION = /^(packages|services)\/[^/]+\/migrations\/[^.]/;

export const git = (root, ...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 26 });

function releaseOn(line, root) {
  const [, version, commit] = /^(\S+) ([0-9a-f]{40})$/.exec(line) ?? [];
  if (!commit) throw new Error(`${LIST} has the line "${line}". Expected a version, a space and a full commit hash.`);
  if (spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: root }).status !== 0) {
    throw new Error(
      `This copy lacks the commit of release ${version}, ${commit}. Use a Git clone with its history: ` +
        'run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.',
    );
  }
  return { version, commit };
}

/** Oldest first. Throws unless the clone has the commit of each. */
export function releasesOf(root) {
  const lines = readFileSync(join(root, LIST), 'utf8').trim().split(/\r?\n/);
  return lines.map((line) => releaseOn(line, root));
}

/** The paths of a release's migrations. */
export const migrationsAt = (root, { commit }) =>
  git(root, 'ls-tree', '-r', '-z', '--name-only', commit)
    .split('\0')
    .filter((path) => MIGRATION.test(path));

/** The paths of the working tree's migrations that a release lacks, committed or not. */
export function migrationsSince(root, release) {
  const released = new Set(migrationsAt(root, release));
  return ['packages', 'services']
    .flatMap((parent) => filesUnder(join(root, parent)))
    .map((path) => relative(root, path))
    .filter((path) => MIGRATION.test(path) && !released.has(path))
    .sort();
}
