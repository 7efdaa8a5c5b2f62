import { v7 as uuid } from 'uuid';
import { batchOf, type Batch, type BatchPart } from '../core/batch.ts';
import { json, sql, type Queries } from '../database/queries.ts';
import type { StoredJson } from '../database/stored-json.ts';
import type { Tx } from '../core/tx.ts';
import type { Service } from '../core/service.ts';
import type { Trace } from '../trace.ts';
import { traceToPassOn } from '../core/transaction-spans.ts';
import { lanesOf } from './lanes.ts';

export interface CallAttempt {
  readonly service: Service;
  /** The same on every attempt. */
  readonly idempotencyKey: string;
  /** 1 the first time. After that, an earlier attempt may have been carried out. */
  readonly attempt: number;
  /** By the database's clock. If a clock that was ahead stored it, this is the time of the first attempt since. */
  readonly requestedAt: Date;
  /** 1, plus one for each release by an operator. */
  readonly round: number;
  /** While it is, the attempt may look for the result, and must send nothing. */
  readonly held: boolean;
  /**
   * Stores that only an operator can tell whether it is safe to send the call again. Throw afterwards. Operators
   * read `reason`, so it holds no secret. It does nothing if this attempt's round has been released meanwhile.
   */
  hold(this: void, reason: string): Promise<void>;
}

/** For a call that may be given up, such as a notice to someone else's server. Its failures are no operator's task. */
interface BestEffort<Input> {
  /** The wait after each failed attempt, of a day at most. The failure that finds none left gives the call up. */
  readonly retryAfterMs: readonly number[];
  /** A replica makes one call of a lane at a time. One that waits for its retry holds up no other, even of its key. */
  lane(input: Input): string;
  /** Stores that an attempt threw, in a transaction that holds the call's key. `nextAt` is null if it was the last. */
  failed(tx: Tx, input: Input, failure: { error: unknown; nextAt: Date | null }): Promise<unknown>;
}

interface OutsideCallSteps<Input, Result> {
  /** Parses the stored input before each attempt. Without it, the input is handed over as it was stored. */
  readonly input?: StoredJson<Input>;
  /**
   * Makes the network call, outside any transaction. Return what is known, a refusal included. Throwing means
   * that the outcome is unknown: the call is made again, with backoff, until it returns.
   */
  perform(input: Input, attempt: CallAttempt): Promise<Result>;
  /** Stores the result, once, in a transaction that holds the call's key. */
  record(tx: Tx, input: Input, result: Result): Promise<unknown>;
  /**
   * Lets an operator discard a call that cannot succeed, and gives the result to record in its place. Give undefined
   * for a call that may have changed something outside: it must go on until its outcome is known.
   */
  resultIfDiscarded?(input: Input): Result | undefined;
  /** How many more could be made soon, where the other side limits the rate. The rest wait in the database, for any replica. */
  room?(service: Service): number;
  readonly bestEffort?: BestEffort<Input>;
}

export interface OutsideCall<Input = unknown, Result = unknown> extends OutsideCallSteps<Input, Result> {
  readonly name: string;
  /** Stores the intent. The calls of one key are made one at a time, in order. `input` must survive JSON. */
  request(tx: Tx, key: string, input: Input, idempotencyKey?: string): void;
  /** Whether a committed call of this name and key has yet to be recorded. */
  isPending(db: Queries, key: string): Promise<boolean>;
  /** Drops the key's committed calls of this name, which must be best-effort. An attempt under way records nothing. */
  cancel(tx: Tx, key: string): Promise<void>;
}

interface Intent {
  readonly name: string;
  readonly key: string;
  readonly idempotencyKey: string;
  /** JSON text. */
  readonly input: string;
  readonly trace: Trace;
  readonly lane?: string;
  readonly dueAt?: Date;
}

/** A call that another's result asks for takes that one's place in the queue, so work that has begun ends first. */
export const placeInQueue = new WeakMap<Tx, Date>();

function intents({ service }: Batch): BatchPart & { rows: Intent[] } {
  const rows: Intent[] = [];
  return {
    rows,
    flush: () => [
      sql`insert into kit.outside_calls (name, key, idempotency_key, input, trace, lane, due_at)
          select name, key, "idempotencyKey", input::jsonb, trace, lane, least("dueAt", now())
          from json_to_recordset(${json(rows)})
            as (name text, key text, "idempotencyKey" text, input text, trace json, lane text, "dueAt" timestamptz)`,
    ],
    committed() {
      for (const { lane } of rows) if (lane !== undefined) lanesOf(service).consider(lane);
      service.wake('calls');
    },
  };
}

export const inputOf = ({ input }: OutsideCall, stored: unknown, key: string): unknown =>
  input ? input.read(stored, key) : stored;

/** Calls are stored by name, so a deploy must keep the name and input of one that may be pending. */
export function outsideCall<Input extends object, Result>(
  name: string,
  steps: OutsideCallSteps<Input, Result>,
): OutsideCall<Input, Result> {
  return {
    ...steps,
    name,
    isPending: async (db, key) =>
      Boolean(await db.first`select from kit.outside_calls where key = ${key} and name = ${name} limit 1`),
    async cancel(tx, key) {
      if (!steps.bestEffort) throw new Error(`${name} must go on until its outcome is known`);
      if (!tx.holds(key)) throw new Error(`Lock the key ${key} before canceling ${name}`);
      await tx.run`delete from kit.outside_calls where key = ${key} and name = ${name}`;
    },
    request(tx, key, input, idempotencyKey = uuid()) {
      if (!tx.holds(key)) throw new Error(`Lock the key ${key} before requesting ${name}`);
      batchOf(tx)
        .part(intents)
        .rows.push({
          name,
          key,
          idempotencyKey,
          input: steps.input?.write(input) ?? json(input),
          trace: traceToPassOn(tx),
          lane: steps.bestEffort?.lane(input),
          dueAt: placeInQueue.get(tx),
        });
    },
  };
}
