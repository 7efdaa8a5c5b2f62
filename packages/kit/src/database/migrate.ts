import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { kitMigrations } from '../kit-migrations.ts';

/** Brings the kit's tables and the service's up to date. Replicas that start together take turns. */
export async function migrate(component: { migrations?: URL }, config: pg.ClientConfig): Promise<void> {
  if (!component.migrations) return;
  const { runner } = await import('node-pg-migrate');
  const client = new pg.Client({ connectionTimeoutMillis: 5000, ...config }).on('error', () => {});
  await client.connect();
  try {
    const folders = { kit_migrations: kitMigrations, service_migrations: component.migrations };
    for (const [migrationsTable, folder] of Object.entries(folders)) {
      await runner({
        dbClient: client,
        dir: fileURLToPath(folder),
        direction: 'up',
        migrationsSchema: 'kit',
        createMigrationsSchema: true,
        migrationsTable,
        advisoryLockMode: 'wait',
        singleTransaction: true,
        // During a rolling deploy an older replica may start on a database that a newer one has migrated.
        checkOrder: false,
        log: () => {},
      });
    }
  } finally {
    await client.end();
  }
}
