import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readBackupRequest } from '@tiffin/data-folder';
import { withClient } from '@tiffin/kit';
import { commandLineOf, LOOPBACK, type Supervisor, waitUntil } from '@tiffin/system';
import type pg from 'pg';
import { findPostgres } from './binaries.ts';
import { handOver, type ServerUser, serverUser } from './unprivileged-user.ts';

export const ADMIN_USER = 'postgres';

interface ClusterOptions {
  folder: string;
  port: number;
  adminPassword: string;
  /** Default: 400, enough for every service with three replicas, their connectors and a test. */
  maxConnections?: number;
}

export function serverSettings({
  port,
  maxConnections = 400,
}: Pick<ClusterOptions, 'port' | 'maxConnections'>): Record<string, string | number> {
  return {
    listen_addresses: LOOPBACK,
    port,
    // A socket's path may have only 107 bytes, and nothing here needs one.
    unix_socket_directories: '',
    max_connections: maxConnections,
    wal_level: 'logical',
    max_replication_slots: 32,
    max_wal_senders: 32,
    max_prepared_transactions: 100,
    max_locks_per_transaction: 256,
    shared_buffers: '256MB',
    // Each checkpoint makes the next change to a page write all of it (default: 1GB).
    max_wal_size: '4GB',
    // Compiling a short statement takes longer than running it.
    jit: 'off',
    // An error's detail can quote a whole row, with a customer's address in it.
    log_error_verbosity: 'terse',
    timezone: 'UTC',
  };
}

/** Makes the cluster beside its final place, so that an interrupted start leaves no half of one. */
async function createCluster(
  supervisor: Supervisor,
  bin: string,
  user: ServerUser,
  { folder, adminPassword }: ClusterOptions,
): Promise<void> {
  const workspace = `${folder}.partial`;
  const cluster = join(workspace, 'cluster');
  const passwordFile = join(workspace, 'password');
  rmSync(workspace, { recursive: true, force: true });
  mkdirSync(workspace, { mode: 0o700 });
  writeFileSync(passwordFile, adminPassword, { mode: 0o600 });
  handOver(workspace, user);
  await supervisor.run('postgres', 'initdb', {
    runAs: user.runAs,
    argv: [
      join(bin, 'initdb'),
      `--pgdata=${cluster}`,
      `--username=${ADMIN_USER}`,
      `--pwfile=${passwordFile}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      '--no-instructions',
    ],
  });
  renameSync(cluster, folder);
  rmSync(workspace, { recursive: true });
}

/**
 * PostgreSQL takes any process with the PID in its lock file, even a zombie, for a running server. Its own
 * check of shared memory still keeps it from starting beside a killed server's backends.
 */
function removeStaleLock(folder: string): void {
  const lock = join(folder, 'postmaster.pid');
  if (!existsSync(lock)) return;
  const pid = Math.abs(Number.parseInt(readFileSync(lock, 'utf8'), 10));
  if (!pid || !/\bpost(gres|master)\b(?!:)/.test(commandLineOf(pid))) rmSync(lock, { force: true });
}

/** Starts the cluster in `folder`, creating it if need be, and gives its superuser's connection settings. */
export async function startPrivateCluster(supervisor: Supervisor, options: ClusterOptions): Promise<pg.ClientConfig> {
  const { folder, port, adminPassword } = options;
  const versionFile = join(folder, 'PG_VERSION');
  const version = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  const backup = version === undefined && readBackupRequest(dirname(folder))?.folder;
  if (backup) {
    throw new Error(
      `The databases in ${folder} are gone, and ${backup} has their backup. ` +
        'Run tiffin restore, or tiffin backup --stop to begin again with empty ones.',
    );
  }
  const bin = await findPostgres(supervisor, version);
  const user = serverUser();
  if (version === undefined) await createCluster(supervisor, bin, user, options);
  handOver(folder, user);

  const admin = { host: LOOPBACK, port, user: ADMIN_USER, password: adminPassword, database: 'postgres', ssl: false };
  const settings = Object.entries(serverSettings(options)).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  await supervisor.start({
    name: 'postgres',
    url: `postgres://${LOOPBACK}:${port}`,
    tier: 'storage',
    runAs: user.runAs,
    argv: [join(bin, 'postgres'), '-D', folder, ...settings],
    // On macOS the server refuses to start without a valid locale.
    env: { LC_ALL: 'C' },
    // Its "fast" and "immediate" shutdowns. SIGTERM would wait for every client to leave.
    stopSignal: 'SIGINT',
    orphanSignal: 'SIGQUIT',
    beforeStart: () => removeStaleLock(folder),
    ready: (signal) => waitUntil('PostgreSQL', () => withClient(admin, async () => true), { signal, intervalMs: 50 }),
  });
  await withClient(admin, (client) => client.query('REVOKE CONNECT ON DATABASE postgres, template1 FROM PUBLIC'));
  return admin;
}
