import type { Batch, BatchPart } from '../database/batch.ts';
import { json, sql, type Statement } from '../database/queries.ts';
import type { Work } from '../database/run-batch.ts';
import type { Tx } from '../database/tx.ts';
import { isoTime } from '../iso-time.ts';
import { storedGauge } from '../metrics.ts';
import type { Service } from '../service.ts';
import type { Trace } from '../trace.ts';
import { errorType } from '../tracing/span.ts';
import { timerSpan, traceToPassOn } from '../tracing/transaction-spans.ts';

/** Fires once, across replicas and restarts, in a transaction that holds its key. */
export interface Timer {
  readonly name: string;
  /** Sets or moves the timer. `id` tells apart several timers of one key. */
  set(tx: Tx, key: string, at: Date, id?: string): void;
  clear(tx: Tx, id: string): void;
  fire(tx: Tx, id: string): Promise<unknown>;
}

interface Change {
  readonly name: string;
  readonly id: string;
  readonly key?: string;
  readonly at?: string;
  readonly trace?: Trace;
}

function changes({ service }: Batch): BatchPart & { latest: Map<string, Change> } {
  const latest = new Map<string, Change>();
  function flush(): Statement[] {
    const set = [...latest.values()].filter(({ at }) => at);
    const cleared = [...latest.values()].filter(({ at }) => !at);
    const names = [...new Set(cleared.map(({ name }) => name))];
    const idsOf = (name: string): string[] => cleared.filter((it) => it.name === name).map(({ id }) => id);
    const deletes = names.map((name) => sql`delete from kit.timers where name = ${name} and id = any(${idsOf(name)})`);
    if (set.length === 0) return deletes;
    return [
      ...deletes,
      sql`insert into kit.timers (name, id, key, fire_at, trace)
          select * from json_to_recordset(${json(set)}) as (name text, id text, key text, at timestamptz, trace json)
          on conflict (name, id) do update set fire_at = excluded.fire_at, attempts = 0`,
    ];
  }
  return {
    latest,
    flush,
    committed() {
      for (const { at } of latest.values()) if (at) service.wake('timers', new Date(at));
    },
  };
}

/** Timers are stored by name, so a deploy must keep the name of one that may be pending. */
export function timer(name: string, fire: (tx: Tx, id: string) => Promise<unknown>): Timer {
  const change = (tx: Tx, what: Change): void => void tx.batch.part(changes).latest.set(`${name} ${what.id}`, what);
  return {
    name,
    fire,
    set: (tx, key, at, id = key) => change(tx, { name, id, key, at: isoTime(at.getTime()), trace: traceToPassOn(tx) }),
    clear: (tx, id) => change(tx, { name, id }),
  };
}

export const failingTimersGauge = storedGauge(
  'tiffin_failing_timers',
  'Timers whose handler failed and will be tried again.',
  [],
  ({ db }) => db.all`
    select count(*) as value from kit.timers where fire_at < now() + interval '2 minutes' and attempts > 0`,
);

function firing(due: Timer, { id, key, trace }: { id: string; key: string; trace: Trace }): Work {
  const { name } = due;
  return {
    keys: [key],
    trace,
    async run(tx) {
      // An earlier handler in this batch may have moved or cleared it, and another replica may have fired it.
      if (tx.batch.part(changes).latest.has(`${name} ${id}`)) return;
      const taken =
        await tx.run`delete from kit.timers where name = ${name} and id = ${id} and (fire_at <= ${tx.now}) is true`;
      if (!taken) return;
      timerSpan(tx, name, key);
      await due.fire(tx, id);
    },
    async recover(tx, error) {
      timerSpan(tx, name, key)?.fail(errorType(error));
      tx.log.error({ err: error, timer: name, key }, 'timer failed and will be retried');
      await tx.run`
        update kit.timers
        set attempts = attempts + 1, fire_at = now() + make_interval(secs => 2 ^ least(attempts, 6))
        where name = ${name} and id = ${id}`;
    },
  };
}

/** Fires the timers that are due. Says whether there were any. */
export async function fireDueTimers({ db }: Service, timers: readonly Timer[]): Promise<boolean> {
  const due = await db.all<{ name: string; id: string; key: string; trace: Trace }>`
    select name, id, key, trace from kit.timers
    where fire_at <= ${new Date()} and name = any(${timers.map(({ name }) => name)})
    order by fire_at limit 200`;
  await db.commitAll(due.flatMap((row) => timers.filter(({ name }) => name === row.name).map((it) => firing(it, row))));
  return due.length > 0;
}
