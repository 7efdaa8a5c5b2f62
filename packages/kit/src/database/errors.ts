import pg from 'pg';
import { errorText } from '../log.ts';

/** The database could not do the work just now. That is never the fault of a message or a request. */
export class DatabaseUnavailable extends Error {
  override readonly name = 'DatabaseUnavailable';

  constructor(cause: unknown) {
    super(`The database is unavailable: ${errorText(cause)}`, { cause });
  }
}

/** A statement that had to find a row found none. */
export class NoRow extends Error {
  override readonly name = 'NoRow';

  constructor(statement: string) {
    super(`No row matched: ${statement.replace(/\s+/g, ' ').trim().slice(0, 160)}`);
  }
}

const sqlState = (error: unknown): string => (error instanceof pg.DatabaseError ? (error.code ?? '') : '');

/** Connection, resource, shutdown and disk errors; a standby after a failover; lock and idle timeouts. */
const OUTAGE = /^(08|53[0134]|57|58|25006|25P03|55P03)/;

export function classify(error: unknown): unknown {
  // pg reports a lost connection as a plain Error, and a value it cannot encode as a TypeError.
  const lostConnection = !(error instanceof pg.DatabaseError || error instanceof TypeError);
  return lostConnection || OUTAGE.test(sqlState(error)) ? new DatabaseUnavailable(error) : error;
}

/** A migration changed a table under a statement that this connection had prepared. */
export const isStalePlan = (error: unknown): boolean =>
  error instanceof pg.DatabaseError && error.routine === 'RevalidateCachedQuery';

/** A deadlock, a serialization failure, a full lock table or a stale plan: smaller or later, the work can succeed. */
export const isConflict = (error: unknown): boolean =>
  ['40001', '40P01', '53200'].includes(sqlState(error)) || isStalePlan(error);
