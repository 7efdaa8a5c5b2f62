import { gathered, type BatchPart } from '../database/batch.ts';
import { json, sql, type Queries } from '../database/queries.ts';
import type { Tx } from '../database/tx.ts';
import type { Action } from './reply.ts';
import type { SagaState } from './transition.ts';

export interface HistoryEntry {
  readonly step: string;
  readonly action: Action;
  readonly sentAt: string;
  answeredAt?: string;
  refusal?: string;
}

export interface SagaRow {
  readonly id: string;
  readonly name: string;
  readonly version: number;
  readonly key: string;
  data: object;
  state: SagaState;
  readonly history: HistoryEntry[];
  timerAt: Date | null;
  readonly startedAt: Date;
  endedAt: Date | null;
}

/** The sagas that this batch has changed. They are written once, however many replies moved them. */
function changed(): BatchPart & { rows: Map<string, SagaRow> } {
  const rows = new Map<string, SagaRow>();
  const flush: BatchPart['flush'] = () => [
    sql`insert into kit.sagas (id, name, version, key, data, state, history, timer_at, started_at, ended_at)
        select * from jsonb_to_recordset(${json([...rows.values()])})
          as (id uuid, name text, version int, key text, data jsonb, state jsonb, history jsonb,
              "timerAt" timestamptz, "startedAt" timestamptz, "endedAt" timestamptz)
        on conflict (id) do update
        set data = excluded.data, state = excluded.state, history = excluded.history, timer_at = excluded.timer_at,
            ended_at = excluded.ended_at`,
  ];
  return { rows, flush: () => (rows.size > 0 ? flush() : []) };
}

const readTogether = gathered<string, SagaRow | undefined>(async (batch, ids) => {
  const { rows } = await batch.execute(sql`select * from kit.sagas where id = any(${ids}::uuid[])`);
  const byId = new Map((rows as SagaRow[]).map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
});

export async function loadSaga(tx: Tx, id: string): Promise<SagaRow> {
  const row = tx.batch.part(changed).rows.get(id) ?? (await readTogether(tx.batch, id));
  if (!row) throw new Error(`There is no saga ${id}`);
  if (!tx.holds(row.key)) throw new Error(`Saga ${id} belongs to the key ${row.key}, which is not locked`);
  return row;
}

export function saveSaga(tx: Tx, row: SagaRow): void {
  tx.batch.part(changed).rows.set(row.id, row);
}

/** Every saga that has run for a key, oldest first. */
export const sagasOf = (db: Queries, key: string): Promise<SagaRow[]> =>
  db.all`select * from kit.sagas where key = ${key} order by started_at, id`;
