import { z } from 'zod';
import type { Tx } from '../core/tx.ts';
import type { Queries } from '../database/queries.ts';
import { namedObject } from '../http/openapi-names.ts';
import { noteAction } from '../http/operator-actions.ts';
import { page, pageOf, pageQuery } from '../http/paging.ts';
import { OUTCOMES, findOutcome, recordOutcome } from '../messages/dead-letter-outcomes.ts';
import { Problem } from '../problem.ts';
import { route, type Route } from '../http/route.ts';

const deadLetter = namedObject('DeadLetter', {
  id: z.string(),
  topic: z.string(),
  key: z.string(),
  type: z.string().nullable(),
  fault: z
    .string()
    .nullable()
    .describe('`failed`, `unreadable`, or `too_old` for one that may have been applied already'),
  error: z.string().nullable(),
  attempts: z.int(),
  waitingBehind: z.int().describe('Later messages of the same topic and key that wait for this one'),
  parkedAt: z.date(),
});
type Row = z.infer<typeof deadLetter> & { position: number; body: Buffer };

const outcomeView = namedObject('DeadLetterOutcome', {
  outcome: z.enum(['dead', ...OUTCOMES]).describe('`ignored` if the service no longer handles its type'),
  operator: z.string().nullable().describe('Who discarded it'),
  at: z.date().nullable().describe('When it stopped being a dead letter'),
});

const params = z.object({ id: z.guid() });

const readDeadLetters = (db: Queries, id: string | null, after: number, limit: number): Promise<Row[]> => db.all`
  select *, (select count(*) from kit.parked
             where key = letter.key and topic = letter.topic and position > letter.position) as waiting_behind
  from kit.parked as letter
  where dead and (${id}::uuid is null or id = ${id}) and position > ${after}
  order by position limit ${limit}`;

async function readDeadLetter(db: Queries, id: string): Promise<Row> {
  const [row] = await readDeadLetters(db, id, 0, 1);
  if (row) return row;
  const ended = await findOutcome(db, id);
  const why = ended ? ` It has been ${ended.outcome}${ended.operator ? ` by ${ended.operator}` : ''}.` : '';
  throw new Problem(404, 'not_found', `There is no dead letter ${id}.${why}`);
}

/** It may be applied or discarded while this waits for its key, so it is read again. */
async function lockDeadLetter(tx: Tx, id: string): Promise<void> {
  await tx.lock((await readDeadLetter(tx, id)).key);
  const { key, type } = await readDeadLetter(tx, id);
  noteAction(tx, { key, type });
}

export function deadLetterRoutes(service: string): Route[] {
  const path = `/api/dead-letters/${service}`;
  const shared = { roles: [], tag: 'Dead letters' };
  const done = z.object({ id: z.string() });
  return [
    route({
      ...shared,
      method: 'GET',
      path,
      summary: `List the messages that ${service} could not apply`,
      query: pageQuery(z.int()),
      response: pageOf(deadLetter),
      async handle({ db, query: { cursor = 0, limit } }) {
        return page(await readDeadLetters(db, null, cursor, limit + 1), limit, (row) => row.position);
      },
    }),
    route({
      ...shared,
      method: 'GET',
      path: `${path}/:id`,
      summary: 'Read a dead letter with its body',
      params,
      response: deadLetter.extend({ body: z.string() }),
      async handle({ db, params: { id } }) {
        const row = await readDeadLetter(db, id);
        return { ...row, body: row.body.toString() };
      },
    }),
    route({
      ...shared,
      method: 'GET',
      path: `${path}/:id/outcome`,
      summary: 'Read what has become of a dead letter',
      params,
      response: outcomeView,
      async handle({ db, params: { id } }) {
        const [letter] = await readDeadLetters(db, id, 0, 1);
        const outcome = letter ? ({ outcome: 'dead', operator: null, at: null } as const) : await findOutcome(db, id);
        if (!outcome) throw new Problem(404, 'not_found', `There is no record of a dead letter ${id}.`);
        return outcome;
      },
    }),
    route({
      ...shared,
      method: 'POST',
      path: `${path}/:id/replay`,
      summary: 'Try a dead letter again, then the messages behind it',
      params,
      status: 202,
      response: done,
      handle: ({ transact, params: { id } }) =>
        transact([], async (tx) => {
          await lockDeadLetter(tx, id);
          await tx.run`update kit.parked set retry_at = ${tx.now} where id = ${id}`;
          tx.afterCommit(() => tx.service.wake('parked'));
          return { id };
        }),
    }),
    route({
      ...shared,
      method: 'POST',
      path: `${path}/:id/discard`,
      summary: 'Drop a dead letter for good, and let the messages behind it through',
      params,
      response: done,
      handle: ({ caller, transact, params: { id } }) =>
        transact([], async (tx) => {
          await lockDeadLetter(tx, id);
          await tx.run`delete from kit.parked where id = ${id}`;
          await recordOutcome(tx, id, 'discarded', caller.id);
          tx.afterCommit(() => tx.service.wake('parked'));
          return { id };
        }),
    }),
  ];
}
