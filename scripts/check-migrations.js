// Refuses a change to the migrations that would leave an upgraded database unlike a new one. A database knows a
// migration by its name alone, and runs those that it lacks after those that it has.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { git, migrationsAt, migrationsSince, releasesOf } from './releases.js';

const root = process.cwd();
const numberOf = (path) => Number.parseInt(basename(path), 10);

function faultOfReleased(path, { version, commit }) {
  const repair = `Restore it with \`git checkout ${commit.slice(0, 7)} -- ${path}\`, and add a new migration.`;
  if (!existsSync(path)) return [`${path} is in release ${version}, and has been removed or renamed. ${repair}`];
  if (git(root, 'hash-object', path) === git(root, 'rev-parse', `${commit}:${path}`)) return [];
  return [`${path} is in release ${version}, and has been edited. ${repair}`];
}

function faultOfNew(path, released, { version }) {
  const last = Math.max(0, ...released.filter((other) => dirname(other) === dirname(path)).map(numberOf));
  if (numberOf(path) > last) return [];
  return [`${path} is new since release ${version}, so its name must begin with a number above ${last}.`];
}

function faultsSince(release) {
  const released = migrationsAt(root, release);
  return [
    ...released.flatMap((path) => faultOfReleased(path, release)),
    ...migrationsSince(root, release).flatMap((path) => faultOfNew(path, released, release)),
  ];
}

try {
  const releases = releasesOf(root);
  const faults = releases.flatMap(faultsSince);
  if (faults.length > 0) throw new Error(faults.join('\n'));
  console.log(`The migrations of ${releases.map(({ version }) => version).join(', ')} are as they were released.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
