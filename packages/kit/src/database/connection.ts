import type { Socket } from 'node:net';
import pg from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import { z } from 'zod';
import { ownSetting, readSettings, type Env } from '../settings.ts';
import { DatabaseUnavailable, classify, isStalePlan } from './errors.ts';
import type { Result, Statement } from './queries.ts';

/** A service's database and its login share this name. */
export const databaseName = (service: string): string => `tiffin_${service.replaceAll('-', '_')}`;

export function databaseConfig(
  url: string,
  login: { user: string; password: string; database: string },
): pg.ClientConfig {
  return { ...parseIntoClientConfig(url), ...login };
}

export function serviceDatabaseConfig(service: string, env: Env): pg.ClientConfig {
  const passwordName = ownSetting(service, 'DATABASE_PASSWORD');
  const { TIFFIN_DATABASE_URL } = readSettings({ TIFFIN_DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/ }) }, env);
  const password = String(readSettings({ [passwordName]: z.string() }, env)[passwordName]);
  const name = databaseName(service);
  return databaseConfig(TIFFIN_DATABASE_URL, { user: name, password, database: name });
}

function exactNumber(text: string): number {
  const value = Number(text);
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new TypeError(`${text} is too large to hold exactly`);
  return value;
}

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, exactNumber);
types.setTypeParser(pg.types.builtins.NUMERIC, exactNumber);

const SESSION = {
  // A replica that freezes inside a transaction gives up its locks.
  idle_in_transaction_session_timeout: '10s',
  lock_timeout: '15s',
  // Queue tables are often empty when a statement is planned, and the cached plan must still suit a backlog.
  enable_seqscan: 'off',
  jit: 'off',
};

export function createPool(config: pg.ClientConfig, max: number): pg.Pool {
  const options = Object.entries(SESSION).map(([name, value]) => `-c ${name}=${value}`);
  const pool = new pg.Pool({
    ...config,
    types,
    max,
    pipeline: true,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: 5000,
    idleTimeoutMillis: 60_000,
    options: options.join(' '),
  });
  // A lost connection also fails its queries, which is where it is handled. Unheard, the event ends the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  return pool;
}

const camelNames = new Map<string, string>();

function camelCase(column: string): string {
  const name = camelNames.get(column) ?? column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  camelNames.set(column, name);
  return name;
}

const SILENCE_LIMIT_MS = 60_000;

/** One pooled connection. Statements are pipelined: all that are issued in one tick leave in one write. */
export class Connection {
  readonly #client: pg.PoolClient;
  #spoiled = false;

  private constructor(client: pg.PoolClient) {
    this.#client = client;
    // A server that is lost in a failover sends nothing, not even a reset.
    this.#socket.setTimeout(SILENCE_LIMIT_MS, this.#giveUp);
  }

  readonly #giveUp = (): void => void this.#socket.destroy(new Error('no answer for a minute'));

  get #socket(): Socket {
    return this.#client.connection.stream as Socket;
  }

  static async from(pool: pg.Pool): Promise<Connection> {
    try {
      return new Connection(await pool.connect());
    } catch (error) {
      throw new DatabaseUnavailable(error);
    }
  }

  async execute({ name, text, values }: Statement): Promise<Result> {
    const socket = this.#socket;
    if (!socket.writableCorked) {
      socket.cork();
      process.nextTick(() => socket.uncork());
    }
    try {
      const result = await this.#client.query<unknown[]>({ name, text, values, rowMode: 'array' });
      const names = result.fields.map((field) => camelCase(field.name));
      const rows = result.rows.map((cells) => {
        const row: Record<string, unknown> = {};
        names.forEach((column, index) => (row[column] = cells[index]));
        return row;
      });
      return { rows, count: result.rowCount ?? 0, command: result.command };
    } catch (error) {
      const classified = classify(error);
      this.#spoiled ||= classified instanceof DatabaseUnavailable || isStalePlan(error);
      throw classified;
    }
  }

  release(): void {
    this.#socket.setTimeout(0, this.#giveUp);
    this.#client.release(this.#spoiled);
  }
}
