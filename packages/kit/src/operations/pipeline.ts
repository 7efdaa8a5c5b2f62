import { z } from 'zod';
import { earliestNow } from '../clock.ts';
import { receivedUpTo } from '../copies/freshness.ts';
import { namedObject } from '../http/openapi-names.ts';
import { route, type Route } from '../http/route.ts';
import type { Receiver } from '../messages/subscription.ts';
import { stepTimeout } from '../sagas/orchestrator.ts';
import { AWAITED_STEP } from '../sagas/stored-saga.ts';
import type { Service } from '../core/service.ts';

const MARGIN_MS = 15_000;

/** Work that began before this should have ended. */
export const overdueBefore = (service: Service): Date =>
  new Date(earliestNow().getTime() - stepTimeout(service) - MARGIN_MS);

export const pipelineView = namedObject('Pipeline', {
  now: z.number().describe("The service's clock, in epoch milliseconds"),
  receivedUpTo: z.number().describe('It has had every event that was committed before this'),
  waiting: z.array(z.string()).describe('Keys with a message that is still being retried'),
  overdue: z.array(z.object({ kind: z.string(), key: z.string(), what: z.string() })).describe('At most 1,000 of each'),
});

/** Tells an audit whether work is on its way, or has stopped. */
export const pipelineRoute = (name: string, subscriptions: readonly Receiver[]): Route =>
  route({
    method: 'GET',
    path: `/api/pipeline/${name}`,
    summary: `Read how far ${name} has got, and what is overdue there`,
    tag: 'Audit',
    roles: [],
    response: pipelineView,
    async handle({ db, service }) {
      const now = Date.now();
      const due = overdueBefore(service);
      // Work that is dated after this has an unknown age. It counts as overdue, unless a deadline will end it.
      const ahead = new Date(now + stepTimeout(service) + MARGIN_MS);
      const received = await Promise.all(subscriptions.map((receiver) => receivedUpTo(service, receiver)));
      const waiting = await db.all<{ key: string }>`
        select key from kit.parked group by key having not bool_or(dead) limit 10000`;
      const overdue = await db.all<z.infer<typeof pipelineView>['overdue'][number]>`
        (select 'saga' as kind, key, format('%s has waited for %s since %s', name, ${AWAITED_STEP}, sent) as what
         from kit.sagas, lateral (
           select started_at + max(coalesce(entry ->> 3, entry ->> 2)::bigint) * interval '1 millisecond' as sent
           from json_array_elements(history) as entry) as last
         where ended_at is null and (sent < ${due} or sent > ${ahead} and state ->> 'wakeAt' is null)
           and (state ->> 'wakeAt' is null or (state ->> 'wakeAt')::float8 < ${now - MARGIN_MS}) limit 1000)
        union all
        (select 'outside_call', key, format('%s has no known outcome after %s attempts', name, attempts)
         from kit.outside_calls where held_because is null and lane is null and created_at < ${due} limit 1000)
        union all
        (select 'outside_call', key,
                format('%s is held: %s. If it was not carried out, release it (tiffin calls release %s)',
                       name, rtrim(held_because, '.'), id)
         from kit.outside_calls where held_because is not null limit 1000)
        union all
        (select 'prepared_transaction', gid, 'it has been in doubt since ' || prepared
         from pg_prepared_xacts where database = current_database() and prepared not between ${due} and ${ahead}
         limit 1000)
        union all
        (select 'dead_letter', key, format('%s could not be applied (tiffin dead-letters show %s)', type, id)
         from kit.parked where dead limit 1000)`;
      return { now, receivedUpTo: Math.min(now, ...received), waiting: waiting.map(({ key }) => key), overdue };
    },
  });
