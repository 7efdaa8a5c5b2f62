import { databaseConfig, withClient } from '@tiffin/kit';
import { errorCode, errorMessage } from '@tiffin/system';
import pg from 'pg';
import { scramVerifier } from './scram.ts';

const INVALID_PASSWORD = '28P01';
export const INSUFFICIENT_PRIVILEGE = '42501';

interface Login {
  user: string;
  password: string;
  database: string;
  replication?: boolean;
}

async function isPasswordRefused(databaseUrl: string, { user, password, database }: Login): Promise<boolean> {
  try {
    return await withClient(databaseConfig(databaseUrl, { user, password, database }), async () => false);
  } catch (error) {
    // The server checks the password before it looks at the database, which may not exist yet.
    // PgBouncer says so only in words.
    return errorCode(error) === INVALID_PASSWORD || errorMessage(error).includes('authentication failed');
  }
}

async function setUp(admin: pg.Client, user: string, statement: string, password?: string): Promise<void> {
  try {
    await admin.query(password === undefined ? statement : `${statement} ${pg.escapeLiteral(scramVerifier(password))}`);
  } catch (error) {
    if (errorCode(error) !== INSUFFICIENT_PRIVILEGE) throw error;
    const how =
      password === undefined
        ? `, then provision again: ${statement}`
        : ` with that login's password, then provision again: ${statement} '...'`;
    throw new Error(`The admin login may not set up ${user} (${errorMessage(error)}). Have a superuser run this${how}`);
  }
}

/** RDS gives nobody the REPLICATION attribute, and has a role in its place. */
async function isOnRds(admin: pg.Client): Promise<boolean> {
  const { rowCount } = await admin.query(
    `SELECT FROM pg_roles WHERE rolname = current_user AND NOT rolsuper AND to_regrole('rds_replication') IS NOT NULL`,
  );
  return rowCount === 1;
}

/**
 * Creates the login, or changes what differs. One that is already right is left alone, so a superuser can make
 * the logins that the admin may not: before PostgreSQL 16, those with REPLICATION.
 */
export async function ensureLogin(admin: pg.Client, databaseUrl: string, login: Login): Promise<void> {
  const { user, password, replication = false } = login;
  const byRole = replication && (await isOnRds(admin));
  const byAttribute = replication && !byRole;
  const { rows } = await admin.query<{ capable: boolean }>(
    'SELECT rolcanlogin AND (rolreplication OR NOT $2) AS capable FROM pg_roles WHERE rolname = $1',
    [user, byAttribute],
  );
  const [existing] = rows;
  const role = pg.escapeIdentifier(user);
  if (!existing?.capable || (await isPasswordRefused(databaseUrl, login))) {
    const attributes = byAttribute ? 'LOGIN REPLICATION' : 'LOGIN';
    await setUp(admin, user, `${existing ? 'ALTER' : 'CREATE'} ROLE ${role} ${attributes} PASSWORD`, password);
  }
  if (!byRole) return;
  const lacking = await admin.query(`SELECT WHERE NOT pg_has_role($1, 'rds_replication', 'MEMBER')`, [user]);
  if (lacking.rowCount) await setUp(admin, user, `GRANT rds_replication TO ${role}`);
}
