import { batchOf, coalesced, type BatchPart } from '../core/batch.ts';
import { json, lines, sql, type Queries, type Statement } from '../database/queries.ts';
import type { Tx } from '../core/tx.ts';
import type { Action } from './reply.ts';
import { readState, storedHistory, writeState, type HistoryEntry } from './stored-saga.ts';
import type { SagaState } from './transition.ts';

/** Its times are milliseconds since 1970. */
export interface SagaRow {
  readonly id: string;
  readonly name: string;
  readonly version: number;
  readonly key: string;
  data: object;
  state: SagaState;
  readonly history: HistoryEntry[];
  timerAt: number | null;
  readonly startedAt: number;
  endedAt: number | null;
}

/** Not `data`: the saga's own `version` covers it, and each message's contract parses the fields that it takes. */
type JsonColumn = 'state' | 'history';
export type UnparsedSaga = Omit<SagaRow, JsonColumn> & Record<JsonColumn, unknown>;

function parsed(row: UnparsedSaga): SagaRow {
  const { id, state, history } = row;
  return { ...row, state: readState(state, id), history: storedHistory.read(history, id) };
}

const statesOf = (rows: SagaRow[]): string => lines(rows.map(({ state }) => writeState(state)));
const historiesOf = (rows: SagaRow[]): string => lines(rows.map(({ history }) => storedHistory.write(history)));

function insert(rows: SagaRow[]): Statement {
  const column = (name: keyof SagaRow): unknown[] => rows.map((row) => row[name]);
  return sql`
    insert into kit.sagas (id, name, version, key, data, state, history, timer_at, started_at, ended_at)
    select id, name, version, key, data::json, state::json, history::json,
           to_timestamp(timer / 1000), to_timestamp(started / 1000), to_timestamp(ended / 1000)
    from unnest(${column('id')}::uuid[], ${column('name')}::text[], ${column('version')}::int[], ${column('key')}::text[],
                string_to_array(${lines(column('data').map(json))}, chr(10)),
                string_to_array(${statesOf(rows)}, chr(10)),
                string_to_array(${historiesOf(rows)}, chr(10)),
                ${column('timerAt')}::float8[], ${column('startedAt')}::float8[], ${column('endedAt')}::float8[])
      as saga (id, name, version, key, data, state, history, timer, started, ended)`;
}

/**
 * An ended saga's data is dropped: nothing needs it any more, and it may hold a user's own words. `any` keeps a plan
 * that was made for a small table from reading all of a large one.
 */
function update(rows: SagaRow[]): Statement {
  const column = (name: keyof SagaRow): unknown[] => rows.map((row) => row[name]);
  return sql`
    update kit.sagas
    set state = next.state::json, history = next.history::json, timer_at = to_timestamp(timer / 1000),
        ended_at = to_timestamp(ended / 1000), data = case when ended is null then data else '{}' end
    from unnest(${column('id')}::uuid[], string_to_array(${statesOf(rows)}, chr(10)),
                string_to_array(${historiesOf(rows)}, chr(10)),
                ${column('timerAt')}::float8[], ${column('endedAt')}::float8[])
      as next (id, state, history, timer, ended)
    where sagas.id = next.id and sagas.id = any(${column('id')}::uuid[])`;
}

/** The sagas that this batch has changed. They are written once, however many replies moved them. */
function changed(): BatchPart & { rows: Map<string, SagaRow>; stored: Set<string> } {
  const [rows, stored] = [new Map<string, SagaRow>(), new Set<string>()];
  function flush(): Statement[] {
    const fresh = [...rows.values()].filter(({ id }) => !stored.has(id));
    const old = [...rows.values()].filter(({ id }) => stored.has(id));
    return [...(fresh.length > 0 ? [insert(fresh)] : []), ...(old.length > 0 ? [update(old)] : [])];
  }
  return { rows, stored, flush };
}

const readTogether = coalesced<string, UnparsedSaga | undefined>(async (batch, ids) => {
  const { rows } = await batch.execute(sql`
    select id, name, version, key, data, state, history, round(date_part('epoch', timer_at) * 1000) as timer_at,
           round(date_part('epoch', started_at) * 1000) as started_at, round(date_part('epoch', ended_at) * 1000) as ended_at
    from kit.sagas where id = any(${ids}::uuid[])`);
  const byId = new Map((rows as UnparsedSaga[]).map((row) => [row.id, row]));
  for (const id of byId.keys()) batch.part(changed).stored.add(id);
  return ids.map((id) => byId.get(id));
});

/** Each handler parses its own row, so a damaged saga fails no other's. */
async function readSaga(tx: Tx, id: string): Promise<SagaRow | undefined> {
  const row = await readTogether(batchOf(tx), id);
  return row && parsed(row);
}

export async function findSaga(tx: Tx, id: string): Promise<SagaRow | undefined> {
  const row = batchOf(tx).part(changed).rows.get(id) ?? (await readSaga(tx, id));
  if (row && !tx.holds(row.key)) throw new Error(`Saga ${id} belongs to the key ${row.key}, which is not locked`);
  return row;
}

export async function loadSaga(tx: Tx, id: string): Promise<SagaRow> {
  const row = await findSaga(tx, id);
  if (!row) throw new Error(`There is no saga ${id}`);
  return row;
}

export function saveSaga(tx: Tx, row: SagaRow): void {
  batchOf(tx).part(changed).rows.set(row.id, row);
}

interface SagaStory extends Pick<SagaRow, 'id' | 'name' | 'state'> {
  readonly startedAt: Date;
  readonly endedAt: Date | null;
  readonly history: { step: string; action: Action; sentAt: string; answeredAt?: string; refusal?: string }[];
}

/** Every saga that has run for a key, oldest first. */
export async function sagasOf(db: Queries, key: string): Promise<SagaStory[]> {
  const rows = await db.all<Omit<SagaStory, 'state' | 'history'> & Pick<UnparsedSaga, 'state' | 'history'>>`
    select id, name, state, history, started_at, ended_at from kit.sagas where key = ${key} order by started_at, id`;
  return rows.map((row) => {
    const at = (ms: number): string => new Date(row.startedAt.getTime() + ms).toISOString();
    const history = storedHistory.read(row.history, row.id).map(([step, action, sent, answered, refusal]) => {
      return { step, action, sentAt: at(sent), answeredAt: answered === undefined ? undefined : at(answered), refusal };
    });
    return { ...row, state: readState(row.state, row.id), history };
  });
}
