import { randomUUID } from 'node:crypto';
import { register } from 'prom-client';
import { z } from 'zod';
import { namedObject } from '../http/openapi-names.ts';
import { page, pageOf, pageQuery } from '../http/paging.ts';
import { route, type Route } from '../http/route.ts';
import { AWAITED_STEP } from '../sagas/stored-saga.ts';

const runningSaga = namedObject('RunningSaga', {
  id: z.string(),
  name: z.string(),
  key: z.string(),
  phase: z.string(),
  step: z.string(),
  startedAt: z.date(),
});

const operatorAction = namedObject('OperatorAction', {
  operator: z.string(),
  method: z.string(),
  path: z.string(),
  route: z.string().nullable().describe('The path as declared, with `:id` and the like. Null if 0.1.0 recorded it.'),
  summary: z.string().nullable().describe("The route's. Null if 0.1.0 recorded it."),
  details: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]))
    .nullable()
    .describe("The body's switches, choices and whole numbers, and what the handler added, such as `amount`"),
  correlationId: z.string(),
  at: z.date(),
});

const instance = randomUUID();

/** The sum of a service's series of a metric, or of a histogram's `_sum` or `_count`. */
async function totalOf(service: string, name: string, part = ''): Promise<number> {
  const { values = [] } = (await register.getSingleMetric(name)?.get()) ?? {};
  return values
    .filter((it) => it.labels.service === service && ('metricName' in it ? it.metricName : name) === name + part)
    .reduce((sum, { value }) => sum + value, 0);
}

/** What an operator can ask of every service. */
export function operationsRoutes(service: string): Route[] {
  const shared = { method: 'GET', roles: [], tag: 'Operations' } as const;
  return [
    route({
      ...shared,
      path: `/api/sagas/${service}`,
      summary: `List the sagas of ${service} that have not ended, oldest first`,
      query: pageQuery(z.guid()).extend({ olderThanSeconds: z.coerce.number().min(0).max(1e9).default(0) }),
      response: pageOf(runningSaga),
      async handle({ db, query: { cursor, limit, olderThanSeconds } }) {
        const rows = await db.all<z.infer<typeof runningSaga>>`
          with running as materialized (select * from kit.sagas where ended_at is null)
          select id, name, key, state ->> 'phase' as phase, ${AWAITED_STEP} as step, started_at from running
          where abs(extract(epoch from now() - started_at)) >= ${olderThanSeconds}
            and (${cursor}::uuid is null or id > ${cursor})
          order by id limit ${limit + 1}`;
        return page(rows, limit, ({ id }) => id);
      },
    }),
    route({
      ...shared,
      path: `/api/operator-actions/${service}`,
      summary: `List what operators have changed in ${service}, newest first`,
      query: pageQuery(z.int()).extend({ path: z.string().max(2000).optional().describe('Only those with this path') }),
      response: pageOf(operatorAction),
      async handle({ db, query: { cursor = Number.MAX_SAFE_INTEGER, limit, path } }) {
        const rows = await db.all<z.infer<typeof operatorAction> & { position: number }>`
          select * from kit.operator_actions where position < ${cursor} and (${path}::text is null or path = ${path})
          order by position desc limit ${limit + 1}`;
        return page(rows, limit, ({ position }) => position);
      },
    }),
    route({
      ...shared,
      path: `/api/vitals/${service}`,
      summary: `Read the running totals of one replica of ${service}`,
      response: namedObject('Vitals', {
        instance: z.string().describe('Compare only totals of the same instance'),
        messages: z.number(),
        lagSeconds: z.number().describe("The sum of those messages' lag"),
        duplicates: z.number(),
        compensations: z.number(),
      }),
      handle: async () => ({
        instance,
        messages: await totalOf(service, 'tiffin_message_lag_seconds', '_count'),
        lagSeconds: await totalOf(service, 'tiffin_message_lag_seconds', '_sum'),
        duplicates: await totalOf(service, 'tiffin_duplicates_dropped_total'),
        compensations: await totalOf(service, 'tiffin_compensations_total'),
      }),
    }),
  ];
}
