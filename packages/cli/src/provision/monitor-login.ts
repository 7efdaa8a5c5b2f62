import pg from 'pg';
import { ensureLogin } from './logins.ts';

export const MONITOR_LOGIN = 'tiffin_monitor';

async function mayConnect(admin: pg.Client): Promise<boolean> {
  const { rowCount } = await admin.query(`SELECT WHERE has_database_privilege($1, current_database(), 'CONNECT')`, [
    MONITOR_LOGIN,
  ]);
  return rowCount === 1;
}

/** Any login can read the slots and the WAL position, so the monitor's may only connect to the admin's database. */
export async function provisionMonitorLogin(admin: pg.Client, databaseUrl: string, password: string): Promise<void> {
  const database = admin.database ?? 'postgres';
  await ensureLogin(admin, databaseUrl, { user: MONITOR_LOGIN, password, database });
  if (await mayConnect(admin)) return;
  const grant = `GRANT CONNECT ON DATABASE ${pg.escapeIdentifier(database)} TO ${MONITOR_LOGIN}`;
  // Without the right to grant, this only warns.
  await admin.query(grant);
  if (await mayConnect(admin)) return;
  throw new Error(
    `The admin login may not let ${MONITOR_LOGIN} connect. Have a superuser run this, then provision again: ${grant}`,
  );
}
