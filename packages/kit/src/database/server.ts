import type pg from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import { z } from 'zod';
import { pemFile } from '../pem-file.ts';
import { ownSetting, readSettings, type Env } from '../settings.ts';

export const postgresUrl = z.url({ protocol: /^postgres(ql)?$/ });

/**
 * @setting TIFFIN_DATABASE_URL [required] The server, such as
 * `postgres://db:5432?sslmode=verify-full&sslrootcert=/etc/ca.crt`, or PgBouncer in session mode. Only `tiffin
 * run` takes a login in it.
 * @setting TIFFIN_<SERVICE>_DATABASE_URL [TIFFIN_DATABASE_URL] A server of the service's own.
 */
export function databaseUrlOf(service: string, env: Env): string {
  const own = ownSetting(service, 'DATABASE_URL');
  const name = env[own] ? own : 'TIFFIN_DATABASE_URL';
  return String(readSettings({ [name]: postgresUrl }, env)[name]);
}

const TLS_FILES = { ca: 'sslrootcert', cert: 'sslcert', key: 'sslkey' };

/** pg's options for a server and a login. They may be kept: each new connection reads the URL's TLS files again. */
export function databaseConfig(
  url: string,
  login: { user: string; password: string; database: string },
): pg.ClientConfig {
  const { searchParams } = new URL(url);
  const files = Object.entries(TLS_FILES).flatMap(([option, parameter]) => {
    const path = searchParams.getAll(parameter).at(-1);
    return path ? [{ option, get: pemFile(path, `The database URL's ${parameter}`) }] : [];
  });
  const config = parseIntoClientConfig(url);
  for (const { option, get } of files) {
    if (config.ssl) Object.defineProperty(config.ssl, option, { get });
  }
  return { ...config, ...login };
}
