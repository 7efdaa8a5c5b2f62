import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { kitMigrations } from '../kit-migrations.ts';
import { refuseSharedSessions, withClient } from './session.ts';

/** A lock that was not granted in time, and a deadlock with a running replica. */
const LOCK_FAILURES = new Set<string | undefined>(['55P03', '40P01']);

async function runPending(client: pg.Client, migrations: URL): Promise<void> {
  const { runner } = await import('node-pg-migrate');
  const folders = { kit_migrations: kitMigrations, service_migrations: migrations };
  for (const [migrationsTable, folder] of Object.entries(folders)) {
    const dir = fileURLToPath(folder);
    let running: string | undefined;
    await runner({
      dbClient: client,
      dir,
      direction: 'up',
      migrationsSchema: 'kit',
      createMigrationsSchema: true,
      migrationsTable,
      noLock: true,
      singleTransaction: true,
      // During a rolling deploy an older replica may start on a database that a newer one has migrated.
      checkOrder: false,
      log: (line) => void (running = /^### MIGRATION (.+) \(UP\)/.exec(line)?.[1] ?? running),
    }).catch((error: unknown) => {
      // It stays the same error, since callers decide by its class and code whether to try again.
      if (running && error instanceof pg.DatabaseError)
        error.message = `${join(basename(dirname(dir)), basename(dir), running)}.sql: ${error.message}`;
      throw error;
    });
  }
}

/** A branch's own recovery starts only after migrating. One that is rolled back and then committed is written again. */
async function rollBackPrepared(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ gid: string }>(
    `select gid from pg_prepared_xacts where database = current_database() and starts_with(gid, 'tiffin/')`,
  );
  // It may have ended by itself since.
  for (const { gid } of rows) await client.query(`rollback prepared ${pg.escapeLiteral(gid)}`).catch(() => {});
}

/** Brings the kit's tables and the service's up to date. Replicas that start together take turns. */
export async function migrate({ migrations }: { migrations?: URL }, config: pg.ClientConfig): Promise<void> {
  if (!migrations) return;
  await withClient(config, async (client) => {
    await refuseSharedSessions(client, config);
    await client.query(`select pg_advisory_lock(hashtextextended('tiffin migrate', 0))`);
    // Every query on a table queues behind a migration that is waiting for it, so the wait is short, and repeated.
    await client.query(`set lock_timeout = '2s'`);
    // A migration that fills a table from another must see all that was committed before it got its lock.
    await client.query(`set default_transaction_isolation = 'read committed'`);
    for (;;) {
      try {
        return await runPending(client, migrations);
      } catch (error) {
        if (!(error instanceof pg.DatabaseError && LOCK_FAILURES.has(error.code))) throw error;
        await client.query('rollback');
        await rollBackPrepared(client);
        await sleep(1000);
      }
    }
  });
}
