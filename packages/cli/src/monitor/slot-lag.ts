import { databaseName } from '@tiffin/kit';
import pg from 'pg';
import { SLOT_STATE_SQL, type SlotState } from '../provision/slots.ts';
import { type Read, SOURCE_TIMEOUT_MS } from './source.ts';
import type { Slot } from './summary.ts';

interface Row {
  name: string;
  state: SlotState;
  lag: number | null;
  retained: number | null;
}

const SLOTS = `
  SELECT slot_name AS name, ${SLOT_STATE_SQL} AS state,
         (pg_current_wal_lsn() - confirmed_flush_lsn)::float8 AS lag,
         (pg_current_wal_lsn() - restart_lsn)::float8 AS retained
  FROM pg_replication_slots slot`;

/** A slot that is lost or still being created lacks a position. */
const bytes = (distance: number | null): number | undefined => (distance === null ? undefined : Math.max(0, distance));

function slotOf(row: Row | undefined): Slot {
  return row
    ? { state: row.state, lagBytes: bytes(row.lag), retainedBytes: bytes(row.retained) }
    : { state: 'missing' };
}

export function slotReader(config: pg.ClientConfig, services: string[]): Read<Slot> {
  const pool = new pg.Pool({
    ...config,
    max: 1,
    connectionTimeoutMillis: SOURCE_TIMEOUT_MS,
    query_timeout: SOURCE_TIMEOUT_MS,
  });
  // The pool drops a connection that fails while idle, and the next read opens another.
  pool.on('error', () => {});
  return async () => {
    const { rows } = await pool.query<Row>(SLOTS);
    return new Map(
      services.map((service) => [service, slotOf(rows.find(({ name }) => name === databaseName(service)))]),
    );
  };
}
