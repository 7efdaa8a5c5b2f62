import { databaseConfig } from '@tiffin/kit';
import pg from 'pg';
import { errorCode, errorMessage } from '../error-details.ts';
import { withClient } from '../postgres/connection.ts';
import { scramVerifier } from './scram.ts';

const INVALID_PASSWORD = '28P01';
const INSUFFICIENT_PRIVILEGE = '42501';

export interface Login {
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
    return errorCode(error) === INVALID_PASSWORD;
  }
}

/**
 * Creates the login, or changes what differs. One that is already right is left alone, so a superuser can make
 * the logins that the admin may not: before PostgreSQL 16, those with REPLICATION.
 */
export async function ensureLogin(admin: pg.Client, databaseUrl: string, login: Login): Promise<void> {
  const { rows } = await admin.query<{ capable: boolean }>(
    'SELECT rolcanlogin AND (rolreplication OR NOT $2) AS capable FROM pg_roles WHERE rolname = $1',
    [login.user, login.replication ?? false],
  );
  const [existing] = rows;
  if (existing?.capable && !(await isPasswordRefused(databaseUrl, login))) return;

  const attributes = login.replication ? 'LOGIN REPLICATION' : 'LOGIN';
  const statement = `${existing ? 'ALTER' : 'CREATE'} ROLE ${pg.escapeIdentifier(login.user)} ${attributes} PASSWORD`;
  try {
    await admin.query(`${statement} ${pg.escapeLiteral(scramVerifier(login.password))}`);
  } catch (error) {
    if (errorCode(error) !== INSUFFICIENT_PRIVILEGE) throw error;
    throw new Error(
      `The admin login may not set up ${login.user} (${errorMessage(error)}). ` +
        `Have a superuser run this with that login's password, then provision again: ${statement} '...'`,
    );
  }
}
