import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { cacheFolder, errorCode, succeeds, type Supervisor } from '@tiffin/system';

const OLDEST_VERSION = 15;

/** Where packages keep the server off PATH: a parent folder, and how the names of its versions begin. */
const INSTALL_PLACES = [
  ['/usr/lib/postgresql', ''],
  ['/usr', 'pgsql-'],
  ['/opt/homebrew/opt', 'postgresql'],
  ['/usr/local/opt', 'postgresql'],
  ['/Applications/Postgres.app/Contents/Versions', ''],
] as const;

function binFoldersIn(parent: string, prefix: string): string[] {
  if (!existsSync(parent)) return [];
  return readdirSync(parent)
    .filter((name) => name.startsWith(prefix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, 'bin'));
}

function versionIn(folder: string): number | undefined {
  if (!existsSync(join(folder, 'initdb'))) return undefined;
  const { stdout } = spawnSync(join(folder, 'postgres'), ['--version'], { encoding: 'utf8' });
  const major = /\(PostgreSQL\) (\d+)/.exec(stdout ?? '')?.[1];
  return major ? Number(major) : undefined;
}

function installCommand(version: number | undefined): string {
  if (process.platform === 'darwin') return `brew install postgresql@${version ?? 17}`;
  if (existsSync('/etc/debian_version')) return `sudo apt-get install postgresql${version ? `-${version}` : ''}`;
  return `sudo dnf install postgresql${version ?? ''}-server`;
}

/** A conda environment cannot be moved, so it is made in its final place and linked once it is complete. */
async function fetchFromCondaForge(supervisor: Supervisor, version: number | undefined): Promise<string> {
  const prefix = join(cacheFolder(), `conda-${Date.now()}-${process.pid}`);
  const wanted = version ? `postgresql=${version}` : `postgresql>=${OLDEST_VERSION}`;
  mkdirSync(cacheFolder(), { recursive: true });
  console.error(`Fetching PostgreSQL from conda-forge into ${cacheFolder()} (once)...`);
  try {
    await supervisor.run('postgres', 'micromamba', {
      argv: ['micromamba', 'create', '--yes', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', wanted],
    });
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    throw error;
  }
  const bin = join(prefix, 'bin');
  try {
    symlinkSync(basename(prefix), join(cacheFolder(), `postgresql-${versionIn(bin)}`));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
  return bin;
}

/** The folder that holds `postgres` and `initdb`. An existing cluster needs the major `version` that made it. */
export async function findPostgres(supervisor: Supervisor, version: number | undefined): Promise<string> {
  const wanted = version
    ? `PostgreSQL ${version}, which made this data folder`
    : `PostgreSQL ${OLDEST_VERSION} or later`;
  const fits = (folder: string): boolean => {
    const found = versionIn(folder) ?? 0;
    return version ? found === version : found >= OLDEST_VERSION;
  };

  /**
   * @setting TIFFIN_POSTGRES_BIN [searched for] The folder with `postgres` and `initdb`, or `conda-forge` to use
   * that build even if another is installed.
   */
  const chosen = process.env.TIFFIN_POSTGRES_BIN;
  if (chosen && chosen !== 'conda-forge') {
    if (fits(chosen)) return chosen;
    throw new Error(`TIFFIN_POSTGRES_BIN: ${chosen} does not hold postgres and initdb of ${wanted}.`);
  }
  const installed = [
    ...(process.env.PATH ?? '').split(delimiter).filter(Boolean),
    ...INSTALL_PLACES.flatMap(([parent, prefix]) => binFoldersIn(parent, prefix)),
  ];
  const found = [...(chosen ? [] : installed), ...binFoldersIn(cacheFolder(), 'postgresql-')].find(fits);
  if (found) return found;
  if (succeeds(['micromamba', '--version'])) return fetchFromCondaForge(supervisor, version);
  throw new Error(`Tiffin needs the server of ${wanted}. Install it with:\n\n  ${installCommand(version)}\n`);
}
