import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { lookup, type Lookup } from '../http/peers.ts';
import { answers, type Route } from '../http/route.ts';
import type { Receiver } from '../messages/subscription.ts';
import type { Service } from '../service.ts';

const sent = z.object({ id: z.guid(), type: z.string(), at: z.number() });
type Sent = z.infer<typeof sent>;

/** Some of the rows that an owner's outbox has on a topic, oldest first. */
const outboxSample = (owner: string): Lookup<string, Sent[]> =>
  lookup(owner, 'outbox-sample', { query: z.string(), response: z.array(sent) });

/** The first row, the last 200, and between them a few at ever greater distances. */
export const outboxSampleRoute = (service: string): Route =>
  answers(
    outboxSample(service),
    'any',
    (db, topic) => db.all`
    with ends as (select min(position) as first, max(position) as last from kit.outbox)
    select id, payload::jsonb ->> 'type' as type, floor(extract(epoch from created_at) * 1000) as at
    from kit.outbox
    where topic = ${topic} and position = any(array(
      select last - back from ends, generate_series(0, 199) as back
      union select last - (200 * 1.5 ^ step)::bigint - near
            from ends, generate_series(0, 40) as step, generate_series(0, 4) as near
      union select first + near from ends, generate_series(0, 9) as near))
    order by position`,
  );

/** The time before which the service has applied all that it has seen on a topic, and all in the sample. */
async function appliedUpTo({ db, peers }: Service, { topic, ignored }: Receiver, owner: string): Promise<number> {
  const askedAt = Date.now();
  const sample = (await peers.ask(outboxSample(owner), topic)).filter(({ type }) => !ignored.has(type));
  const { received, parked } = await db.one<{ received: string[]; parked: Date | null }>`
    select array(select id::text from kit.inbox where id = any(${sample.map(({ id }) => id)}::uuid[])) as received,
           (select min(coalesce(sent_at, 'epoch')) from kit.parked left join kit.inbox using (id)
            where topic = ${topic}) as parked`;
  const missing = sample.findIndex(({ id }) => !received.includes(id));
  // Rows between two of the sample may be missing too, so the earlier one counts.
  const sampled = missing < 0 ? askedAt : (sample[Math.max(0, missing - 1)] as Sent).at - 1;
  return Math.min(sampled, (parked?.getTime() ?? Infinity) - 1);
}

export interface Freshness {
  /** What the owners committed before this time is in the copy. 1970 until each has answered once. */
  readonly asOf: Date;
  /** The owners that are more than two seconds ahead of it, or do not answer. */
  readonly behind: string[];
}

const REUSE_MS = 200;
const PATIENCE_MS = 300;
const BEHIND_MS = 2000;

/** Gives a function that says how fresh the service's copy of these topics is. Call it before reading the copy. */
export function freshnessOf(subscriptions: readonly Receiver[]): (service: Service) => Promise<Freshness> {
  const known = new WeakMap<
    Service,
    { owner: string; receiver: Receiver; upTo: number; askedAt: number; asking?: Promise<unknown> }[]
  >();
  return async (service) => {
    const topics =
      known.get(service) ??
      subscriptions.map((receiver) => ({
        owner: receiver.topic.split('.')[1] ?? '',
        receiver,
        upTo: 0,
        askedAt: 0,
        asking: undefined,
      }));
    known.set(service, topics);
    const answering = topics.map((it) => {
      if (!it.asking && Date.now() - it.askedAt > REUSE_MS) {
        it.askedAt = Date.now();
        // An owner that does not answer keeps the time that it had.
        it.asking = appliedUpTo(service, it.receiver, it.owner)
          .then(
            (time) => (it.upTo = Math.max(it.upTo, time)),
            () => {},
          )
          .finally(() => (it.asking = undefined));
      }
      return it.asking ?? Promise.resolve();
    });
    await Promise.race([Promise.all(answering), sleep(PATIENCE_MS, undefined, { ref: false })]);
    return {
      asOf: new Date(Math.min(...topics.map(({ upTo }) => upTo))),
      behind: topics.filter(({ upTo }) => Date.now() - upTo > BEHIND_MS).map(({ owner }) => owner),
    };
  };
}
