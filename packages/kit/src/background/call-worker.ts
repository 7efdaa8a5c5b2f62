import { z } from 'zod';
import { latestNow } from '../clock.ts';
import { counter, storedGauge } from '../core/metrics.ts';
import type { Service } from '../core/service.ts';
import { errorText } from '../log.ts';
import { setting } from '../settings.ts';
import { readTrace } from '../trace.ts';
import { errorType, tracer } from '../tracing/span.ts';
import { asReason, holdCall } from './held-calls.ts';
import { recordFailure } from './best-effort.ts';
import { lanesOf, type Lanes } from './lanes.ts';
import { inputOf, placeInQueue, type CallAttempt, type OutsideCall } from './outside-call.ts';

export const callConcurrency = setting(
  {
    /** @setting Outside calls under way in one replica. */
    TIFFIN_CALL_CONCURRENCY: z.coerce.number().int().min(1).default(512),
  },
  (values) => values.TIFFIN_CALL_CONCURRENCY,
);

/** A claim lasts this long unless its worker renews it, which bounds the delay after a crash. */
export const LEASE_SECONDS = 6;
const RENEW_EVERY_MS = 2000;
const LONGEST_BACKOFF_SECONDS = 30;
/** More than any claim or backoff, with its jitter. */
export const LONGEST_WAIT_SECONDS = LONGEST_BACKOFF_SECONDS * 1.5;

const countCall = counter('tiffin_outside_calls_total', 'Attempts at an outside call.', ['call', 'outcome']);

export const unknownCallsGauge = storedGauge(
  'tiffin_unknown_outside_calls',
  'Outside calls that were tried more than once and still have no known outcome.',
  [],
  ({ db }) => db.all`select count(*) as value from kit.outside_calls where attempts > 1 and lane is null`,
);

/** A call that is first in its key's line is normally claimed within a second of being due. */
export const unclaimedCallsGauge = storedGauge(
  'tiffin_unclaimed_outside_calls',
  'Outside calls that no replica takes, as when no running version has a call of that name.',
  [],
  ({ db }) => db.all`
    select count(*) as value from kit.outside_calls as call
    where due_at < now() - interval '1 minute' and lane is null
      and position = (select min(position + 0) from kit.outside_calls where key = call.key)`,
);

interface Claimed {
  readonly position: number;
  readonly name: string;
  readonly key: string;
  readonly idempotencyKey: string;
  readonly input: unknown;
  readonly trace: unknown;
  readonly attempts: number;
  readonly round: number;
  readonly heldBecause: string | null;
  readonly createdAt: Date;
  readonly lane: string | null;
}

/** Makes the outside calls that handlers have asked for. */
export class CallWorker {
  readonly #service: Service;
  readonly #calls: readonly OutsideCall[];
  readonly #underWay = new Map<number, Promise<void>>();
  readonly #lanes: Lanes;
  #renewedAt = -Infinity;

  constructor(service: Service, calls: readonly OutsideCall[]) {
    this.#service = service;
    this.#calls = calls;
    this.#lanes = lanesOf(service);
  }

  /** Starts the calls that are due and first in their key's line or their lane, as far as there is room. */
  async startDue(): Promise<void> {
    await this.#renewClaims();
    const namesOf = (bestEffort: boolean): string[] =>
      this.#calls.filter((call) => Boolean(call.bestEffort) === bestEffort).map(({ name }) => name);
    this.#start(await this.#claimFirstOfKeys(namesOf(false)));
    this.#start(await this.#claimFirstOfLanes(namesOf(true)));
    if (this.#underWay.size > 0) this.#service.wake('calls', new Date(Date.now() + RENEW_EVERY_MS / 2));
  }

  async #claimFirstOfKeys(names: string[]): Promise<Claimed[]> {
    const mine = [...this.#underWay.keys()];
    const rooms = this.#calls.map((call) => call.room?.(this.#service) ?? Infinity);
    const room = Math.min(callConcurrency(this.#service) - mine.length, ...rooms);
    if (names.length === 0 || room <= 0) return [];
    return this.#service.db.all<Claimed>`
      update kit.outside_calls
      set attempts = attempts + 1, due_at = now() + make_interval(secs => ${LEASE_SECONDS}),
          created_at = least(created_at, greatest(clock_timestamp(), ${latestNow()}))
      where position = any(array(
        select position from kit.outside_calls as call
        where due_at <= now() and name = any(${names})
          and position <> all(${mine}::bigint[])
          and position = (select min(position + 0) from kit.outside_calls where key = call.key)
        order by due_at limit ${room}
        for update skip locked))
      returning *`;
  }

  async #claimFirstOfLanes(names: string[]): Promise<Claimed[]> {
    if (names.length === 0) return [];
    const { db } = this.#service;
    const workers = { all: callConcurrency(this.#service), busy: this.#underWay.size };
    const positions = await this.#lanes.next(db, names, workers);
    if (positions.length === 0) return [];
    return db.all<Claimed>`
      update kit.outside_calls set attempts = attempts + 1, due_at = now() + make_interval(secs => ${LEASE_SECONDS})
      where position = any(array(
        select position from kit.outside_calls
        where position = any(${positions}::bigint[]) and (due_at <= now()) is true for update skip locked))
      returning *`;
  }

  #start(claimed: Claimed[]): void {
    for (const row of claimed) {
      const { position, lane } = row;
      if (lane !== null) this.#lanes.enter(lane);
      const done = this.#make(row).then(({ failed, nextAt }) => {
        this.#underWay.delete(position);
        if (lane !== null) this.#lanes.leave(lane, failed);
        // The lane's next call need not wait for this one's retry.
        this.#service.wake('calls', lane === null ? nextAt : undefined);
      });
      this.#underWay.set(position, done);
    }
  }

  get isBusy(): boolean {
    return this.#underWay.size > 0;
  }

  async drain(): Promise<void> {
    const renewing = setInterval(() => void this.#renewClaims().catch(() => {}), 1000);
    await Promise.all(this.#underWay.values());
    clearInterval(renewing);
  }

  async #renewClaims(): Promise<void> {
    const { db } = this.#service;
    const mine = [...this.#underWay.keys()];
    if (mine.length > 0 && performance.now() - this.#renewedAt > RENEW_EVERY_MS) {
      this.#renewedAt = performance.now();
      await db.run`
        update kit.outside_calls set due_at = now() + make_interval(secs => ${LEASE_SECONDS})
        where position in (
          select position from kit.outside_calls
          where position = any(${mine}::bigint[]) and due_at < now() + make_interval(secs => ${LEASE_SECONDS - 1})
          for update skip locked)`;
    }
  }

  /** Never throws. */
  async #make({ position, name, key, idempotencyKey, ...row }: Claimed): Promise<{ failed: boolean; nextAt?: Date }> {
    const service = this.#service;
    const trace = readTrace(row.trace);
    const call = this.#calls.find((candidate) => candidate.name === name) as OutsideCall;
    const span = tracer?.start(service.name, trace, {
      name: `call ${name}`,
      kind: 'client',
      attributes: { 'tiffin.key': key, 'tiffin.attempt': row.attempts },
    });
    let stage = 'The call failed';
    let input: unknown;
    try {
      const attempt: CallAttempt = {
        service,
        idempotencyKey,
        attempt: row.attempts,
        requestedAt: row.createdAt,
        round: row.round,
        held: row.heldBecause !== null,
        hold: (reason) => holdCall(service.db, { position, round: row.round }, reason),
      };
      input = inputOf(call, row.input, key);
      const result = await call.perform(input, attempt);
      stage = 'Its result could not be stored';
      await service.db.transact(
        key,
        async (tx) => {
          placeInQueue.set(tx, row.createdAt);
          // A worker that was frozen past its claim, or whose call was discarded, finds the row gone and records nothing.
          if (await tx.run`delete from kit.outside_calls where position = ${position}`)
            await call.record(tx, input, result);
        },
        span?.trace ?? trace,
      );
      countCall(service, { call: name, outcome: 'known' });
      return { failed: false };
    } catch (error) {
      span?.fail(errorType(error));
      countCall(service, { call: name, outcome: call.bestEffort ? 'failed' : 'unknown' });
      const fields = { err: error, call: name, key, attempts: row.attempts, correlationId: trace.correlationId };
      if (call.bestEffort) {
        // If this fails too, the claim runs out and the call is made again.
        await recordFailure(service, call, { ...row, position, key, input, trace }, error).catch((err: unknown) =>
          service.log.warn({ ...fields, err }, 'the failure of an outside call could not be stored'),
        );
        return { failed: true };
      }
      service.log.warn(fields, 'outside call has no known outcome and will be retried');
      const seconds = Math.min(0.1 * 2 ** row.attempts, LONGEST_BACKOFF_SECONDS) * (0.75 + Math.random() / 2);
      // If this fails too, the claim runs out and has the same effect. A later attempt's claim is left alone.
      await service.db.run`
        update kit.outside_calls
        set due_at = now() + make_interval(secs => case when round = ${row.round} then ${seconds}::float else 0 end),
            last_error = ${asReason(`${stage}: ${errorText(error)}`)}
        where position = ${position} and attempts = ${row.attempts}`.catch(() => {});
      return { failed: true, nextAt: new Date(Date.now() + seconds * 1000 + 5) };
    } finally {
      span?.end();
    }
  }
}
