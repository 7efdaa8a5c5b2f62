import { type Component, consumerGroup, migrate, ownSetting, withClient } from '@tiffin/kit';
import pg from 'pg';
import type { Connected } from './lock.ts';
import { ensureLogin } from './logins.ts';
import type { ServerSettings, ServiceDatabase } from './settings.ts';

async function exists(admin: pg.Client, name: string): Promise<boolean> {
  return (await admin.query('SELECT FROM pg_database WHERE datname = $1', [name])).rowCount === 1;
}

/** A service that is pointed at another server before its data is there would start again from nothing. */
export async function refuseEmptyCopies(servers: Connected<ServerSettings>[]): Promise<void> {
  for (const { client, databases } of servers) {
    for (const { name, component } of databases) {
      if (await exists(client, name)) continue;
      for (const { client: other } of servers) {
        if (!(await exists(other, name))) continue;
        throw new Error(
          `The database ${name} is on ${other.host}:${other.port}, but its service is to use ${client.host}:${client.port}. ` +
            `Move it first, as docs/kubernetes.md#moving-a-service says, or correct ${ownSetting(component.name, 'DATABASE_URL')}.`,
        );
      }
    }
  }
}

async function ensureDatabase(admin: pg.Client, name: string): Promise<void> {
  if (await exists(admin, name)) return;
  const identifier = pg.escapeIdentifier(name);
  // An admin who is no superuser can give a database only to a role that it may act as.
  const superuser = await admin.query('SELECT FROM pg_roles WHERE rolname = current_user AND rolsuper');
  if (!superuser.rowCount) await admin.query(`GRANT ${identifier} TO CURRENT_USER`);
  await admin.query(`CREATE DATABASE ${identifier} OWNER ${identifier} TEMPLATE template0 ENCODING 'UTF8'`);
}

/** Tells the outbox pruner whom to wait for. One statement, so that it never sees half a list. */
async function setReaders(owner: pg.Client, components: Component[]): Promise<void> {
  const readers = components.flatMap(({ name, reads }) =>
    reads.map((topic) => ({ topic, group: consumerGroup(name) })),
  );
  await owner.query(
    `WITH wanted AS (SELECT * FROM unnest($1::text[], $2::text[])),
          removed AS (DELETE FROM kit.readers WHERE (topic, consumer_group) NOT IN (TABLE wanted))
     INSERT INTO kit.readers (topic, consumer_group) TABLE wanted ON CONFLICT DO NOTHING`,
    [readers.map(({ topic }) => topic), readers.map(({ group }) => group)],
  );
}

async function prepare({ component, name, owner }: ServiceDatabase, components: Component[]): Promise<void> {
  await withClient(owner, async (client) => {
    await client.query(`REVOKE ALL ON DATABASE ${pg.escapeIdentifier(name)} FROM PUBLIC`);
    await migrate(component, owner);
    await setReaders(client, components);
  });
}

/** Gives each service a login and a migrated database that no other service can connect to. */
export async function provisionDatabases(
  { client: admin, url, databases }: Connected<ServerSettings>,
  components: Component[],
): Promise<void> {
  for (const { name, password } of databases) {
    await ensureLogin(admin, url, { user: name, password, database: name });
    await ensureDatabase(admin, name);
  }
  await Promise.all(databases.map((database) => prepare(database, components)));
}

/** Only the relay to Kafka needs this index, so the other transports are spared its upkeep. */
export async function indexUnrelayed(databases: ServiceDatabase[]): Promise<void> {
  for (const { owner } of databases) {
    await withClient(owner, async (client) => {
      // IF NOT EXISTS would still wait for the table's lock, and hold up its writers.
      const { rowCount } = await client.query(`SELECT WHERE to_regclass('kit.outbox_unrelayed') IS NULL`);
      if (rowCount) await client.query('CREATE INDEX outbox_unrelayed ON kit.outbox (position) WHERE NOT relayed');
    });
  }
}
