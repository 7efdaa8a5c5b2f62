import pg from 'pg';
import type { BatchPart } from '../database/batch.ts';
import { json, type Statement } from '../database/queries.ts';
import type { CopyHandler } from './snapshot.ts';

interface CopyTable<Data> {
  /** It needs the column `changed_at timestamptz not null default now()`. */
  readonly table: string;
  /** The names of its primary key, and of the column that holds these facts' version. */
  readonly id: string;
  readonly version: string;
  /** By column name. Other columns are left alone, so several owners' facts can share a row. */
  rowOf(this: void, data: Data): Record<string, unknown>;
}

function upsert({ table, id, version }: Omit<CopyTable<never>, 'rowOf'>, columns: string[]): Omit<Statement, 'values'> {
  const [into, key, newer] = [table, id, version].map(pg.escapeIdentifier);
  const names = columns.map(pg.escapeIdentifier);
  const text = `
    insert into ${into} as old (${names.join()})
    select distinct on (${key}) ${names.join()} from jsonb_populate_recordset(null::${into}, $1)
    order by ${key}, ${newer} desc
    on conflict (${key}) do update set ${names.map((name) => `${name} = excluded.${name}`).join()}, changed_at = now()
    where old.${newer} <= excluded.${newer} or old.changed_at < $2`;
  return { name: `copy ${table} ${version}`, text };
}

/**
 * A handler that keeps the newest version of each thing, so repeats and the order of topics make no difference. A
 * batch's rows are written in one statement, as it commits.
 */
export function copyTable<Data>(definition: CopyTable<Data>): CopyHandler<Data> {
  let statement: Omit<Statement, 'values'> | undefined;
  function waiting(): BatchPart & { rows: Map<Date | undefined, object[]> } {
    const rows = new Map<Date | undefined, object[]>();
    const flush = (): Statement[] =>
      [...rows].map(([readAt, group]) => {
        statement ??= upsert(definition, Object.keys(group[0] ?? {}));
        return { ...statement, values: [json(group), readAt] };
      });
    return { rows, flush };
  }
  return async (tx, data, readAt) => {
    const { rows } = tx.batch.part(waiting);
    if (!rows.has(readAt)) rows.set(readAt, []);
    rows.get(readAt)?.push(definition.rowOf(data));
  };
}
