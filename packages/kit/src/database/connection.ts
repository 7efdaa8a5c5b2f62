import pg from 'pg';
import { z } from 'zod';
import { ownSetting, readSettings, type Env } from '../settings.ts';
import { DatabaseUnavailable, classify, isStalePlan } from './errors.ts';
import type { Result, Statement } from './queries.ts';
import { databaseConfig, databaseUrlOf } from './server.ts';
import { KEEP_ALIVE, beginSession } from './session.ts';
import { NoAnswer, closeIfLost, socketOf } from './silence.ts';
import { Pipeline, type Prepared } from './pipeline.ts';

/** A service's database and its login share this name. */
export const databaseName = (service: string): string => `tiffin_${service.replaceAll('-', '_')}`;

/**
 * @setting TIFFIN_<SERVICE>_DATABASE_PASSWORD [required] Of the login and database `tiffin_SERVICE`. Provisioning
 * sets it, also when it changes.
 */
export function serviceDatabaseConfig(service: string, env: Env): pg.ClientConfig {
  const passwordName = ownSetting(service, 'DATABASE_PASSWORD');
  const url = databaseUrlOf(service, env);
  const password = String(readSettings({ [passwordName]: z.string() }, env)[passwordName]);
  const name = databaseName(service);
  return databaseConfig(url, { user: name, password, database: name });
}

const SESSION = {
  // A replica that freezes inside a transaction gives up its locks.
  idle_in_transaction_session_timeout: '10s',
  lock_timeout: '15s',
  // A connection keeps a statement's plan until the table is next analyzed. A scan that was planned for an empty queue,
  // or for a new installation's few orders, would go on reading the whole table as it grows.
  // For the same reason the queues' statements leave the planner one index: `+ 0` and `is true` rule out the others.
  enable_seqscan: 'off',
  jit: 'off',
};

const CONNECT_WITHIN_MS = 5000;

/** When one connection stops answering, closes the idle ones: they are usually lost too, and each would stall a request. */
function dropIdleOnNoAnswer(pool: pg.Pool): void {
  const idle = new Set<pg.PoolClient>();
  pool.on('acquire', (client) => idle.delete(client)).on('remove', (client) => idle.delete(client));
  pool.on('release', (_, client) => {
    const { errored } = socketOf(client);
    if (errored instanceof NoAnswer) for (const other of idle) other.emit('error', errored);
    else idle.add(client);
  });
}

export function createPool(config: pg.ClientConfig, max: number): pg.Pool {
  const pool = new pg.Pool({
    ...config,
    ...KEEP_ALIVE,
    max,
    connectionTimeoutMillis: CONNECT_WITHIN_MS,
    idleTimeoutMillis: 60_000,
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, whatever its type says
    onConnect: (client) => beginSession(client as pg.Client, SESSION, CONNECT_WITHIN_MS),
  });
  // The pool drops a connection that is lost while idle. With no listener, the event would end the process.
  pool.on('error', () => {});
  dropIdleOnNoAnswer(pool);
  return pool;
}

const preparedOn = new WeakMap<pg.PoolClient, Prepared>();

const CHECK_AFTER_MS = 3000;
const SILENCE_LIMIT_MS = 60_000;

/** One pooled connection. The statements issued in one tick, or while others are in flight, form one pipeline. */
export class Connection {
  readonly #pool: pg.Pool;
  readonly #client: pg.PoolClient;
  readonly #prepared: Prepared;
  #next?: Pipeline;
  /** Checks that the server is still there. Set while a pipeline awaits its answer. */
  #checks?: NodeJS.Timeout;
  #broken = false;
  #released = false;

  private constructor(pool: pg.Pool, client: pg.PoolClient) {
    this.#pool = pool;
    this.#client = client;
    this.#prepared = preparedOn.get(client) ?? new Map();
    preparedOn.set(client, this.#prepared);
    // Even a server that says it is working is not waited for without end.
    socketOf(client).setTimeout(SILENCE_LIMIT_MS, this.#giveUp);
  }

  readonly #giveUp = (): void => void socketOf(this.#client).destroy(new Error('no answer for a minute'));

  static async from(pool: pg.Pool): Promise<Connection> {
    try {
      return new Connection(pool, await pool.connect());
    } catch (error) {
      throw new DatabaseUnavailable(error);
    }
  }

  execute(statement: Statement): Promise<Result> {
    if (this.#released) return Promise.reject(new Error('The transaction has ended: a statement was not awaited'));
    if (!this.#next) {
      this.#next = new Pipeline(this.#prepared, this.#ended);
      process.nextTick(this.#send);
    }
    return this.#next.add(statement);
  }

  readonly #send = (): void => {
    if (this.#checks || !this.#next) return;
    const pipeline = this.#next;
    this.#next = undefined;
    this.#checks = setInterval(() => void closeIfLost(this.#client, this.#pool.options), CHECK_AFTER_MS);
    this.#client.query(pipeline);
  };

  readonly #ended = (cause?: unknown): unknown => {
    clearInterval(this.#checks);
    this.#checks = undefined;
    if (this.#next) process.nextTick(this.#send);
    const error = cause && classify(cause);
    this.#broken ||= error instanceof DatabaseUnavailable || isStalePlan(cause);
    return error;
  };

  release(): void {
    this.#released = true;
    socketOf(this.#client).setTimeout(0, this.#giveUp);
    this.#client.release(this.#broken);
  }
}
