import { z } from 'zod';
import { earliestNow } from '../clock.ts';
import { inputOf, type OutsideCall } from '../background/outside-call.ts';
import type { Tx } from '../core/tx.ts';
import { namedObject } from '../http/openapi-names.ts';
import { noteAction } from '../http/operator-actions.ts';
import { page, pageOf, pageQuery } from '../http/paging.ts';
import { Problem } from '../problem.ts';
import { route, type Route } from '../http/route.ts';
import { overdueBefore } from './pipeline.ts';
import { LEASE_SECONDS } from '../background/call-worker.ts';

const waitingCall = namedObject('OutsideCall', {
  id: z.string(),
  name: z.string(),
  key: z.string(),
  idempotencyKey: z.string(),
  attempts: z.int(),
  round: z.int().describe('1, plus one for each release'),
  held: z.boolean().describe('It only looks for its result, until an operator releases it'),
  reason: z.string().nullable().describe('Why it is held'),
  error: z.string().nullable().describe('Why its latest attempt failed, or why none is made'),
  requestedAt: z.date(),
});

const noSuchCall = (id: string): Problem =>
  new Problem(404, 'not_found', `There is no outside call ${id}. It may have ended.`);

interface StoredCall {
  readonly name: string;
  readonly key: string;
  readonly input: unknown;
  readonly attempts: number;
  readonly listed: boolean;
}

/**
 * Ends a call that is held or overdue, where no outcome can be lost: its declaration gives a result to record in its
 * place, or it has no declaration and was never tried.
 */
async function discard(tx: Tx, calls: readonly OutsideCall[], id: string): Promise<void> {
  const stored = await tx.first<StoredCall>`
    select name, key, input, attempts, held_because is not null or created_at < ${overdueBefore(tx.service)} as listed
    from kit.outside_calls where id = ${id} and lane is null`;
  if (!stored) throw noSuchCall(id);
  const { name, key, attempts } = stored;
  if (!stored.listed) throw new Problem(409, 'not_overdue', `The outside call ${id} is neither held nor overdue.`);
  const call = calls.find((it) => it.name === name);
  const input = call && inputOf(call, stored.input, key);
  // One that has been tried is first in its key's line, so its result is recorded in order.
  const result = attempts > 0 ? call?.resultIfDiscarded?.(input) : undefined;
  if (call ? result === undefined : attempts > 0) {
    const remedy = call ? 'Fix what stops it' : `Deploy a version that has the call ${name}`;
    throw new Problem(
      409,
      'outcome_needed',
      `The outside call ${id} must go on until its outcome is known. ${remedy}.`,
    );
  }
  await tx.lock(key);
  const deleted = await tx.run`
    delete from kit.outside_calls where id = ${id} and (attempts = 0 or ${call !== undefined})`;
  if (!deleted) throw new Problem(409, 'under_way', `The outside call ${id} has just been made.`);
  await call?.record(tx, input, result);
  noteAction(tx, { key, call: name });
  tx.afterCommit(() => {
    tx.log.warn({ call: name, key, attempts }, 'an operator discarded an outside call');
    tx.service.wake('calls');
  });
}

export function outsideCallRoutes(name: string, calls: readonly OutsideCall[]): Route[] {
  const path = `/api/outside-calls/${name}`;
  const shared = { roles: [], tag: 'Outside calls' };
  return [
    route({
      ...shared,
      method: 'GET',
      path,
      summary: `List the outside calls of ${name} that are held or overdue, oldest first`,
      query: pageQuery(z.int()).extend({
        olderThanSeconds: z.coerce.number().min(0).max(1e9).optional().describe('Count one as overdue from this age'),
      }),
      response: pageOf(waitingCall),
      async handle({ db, service, query: { cursor = 0, limit, olderThanSeconds } }) {
        const before =
          olderThanSeconds === undefined
            ? overdueBefore(service)
            : new Date(earliestNow().getTime() - olderThanSeconds * 1000);
        const rows = await db.all<z.infer<typeof waitingCall> & { position: number }>`
          select position, id, name, key, idempotency_key, attempts, round,
                 held_because is not null as held, held_because as reason, created_at as requested_at,
                 case when name = any(${calls.map((call) => call.name)}) then last_error
                      else 'This version of the service has no call of that name.' end as error
          from kit.outside_calls
          where (held_because is not null or created_at < ${before}) and lane is null and position > ${cursor}
          order by position limit ${limit + 1}`;
        return page(rows, limit, ({ position }) => position);
      },
    }),
    route({
      ...shared,
      method: 'POST',
      path: `${path}/:id/release`,
      summary: 'Let a held call be sent again, once you know that it was not carried out',
      params: z.object({ id: z.guid() }),
      body: z.object({ round: z.int().min(1).optional().describe('Release it only if it is still in this round') }),
      response: waitingCall.pick({ id: true, round: true }),
      handle: ({ transact, params: { id }, body }) =>
        transact(`outside call ${id}`, async (tx) => {
          const call = await tx.first<{ name: string; key: string; round: number; held: boolean }>`
            select name, key, round, held_because is not null as held from kit.outside_calls where id = ${id} for update`;
          if (!call) throw noSuchCall(id);
          if (!call.held) throw new Problem(409, 'not_held', `The outside call ${id} is not held.`);
          if (body.round !== undefined && body.round !== call.round) {
            throw new Problem(409, 'other_round', `The outside call ${id} is held in round ${call.round}.`);
          }
          noteAction(tx, { key: call.key, call: call.name });
          // This cuts a long backoff short, and leaves its claim to an attempt that is under way.
          return tx.one<{ id: string; round: number }>`
            update kit.outside_calls
            set held_because = null, round = round + 1,
                due_at = least(due_at, clock_timestamp() + make_interval(secs => ${LEASE_SECONDS}))
            where id = ${id} returning id, round`;
        }),
    }),
    route({
      ...shared,
      method: 'POST',
      path: `${path}/:id/discard`,
      summary: 'Give up a call that cannot succeed, unless it may have changed something outside',
      params: z.object({ id: z.guid() }),
      response: waitingCall.pick({ id: true }),
      async handle({ transact, params }) {
        await transact(`outside call ${params.id}`, (tx) => discard(tx, calls, params.id));
        return params;
      },
    }),
  ];
}
