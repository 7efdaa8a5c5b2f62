import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { lookup, type Lookup } from '../declare/lookup.ts';
import { answers, type Route } from '../http/route.ts';
import type { Receiver } from '../messages/subscription.ts';
import type { Service } from '../core/service.ts';

const sent = z.object({ id: z.guid(), at: z.number() });
type Sent = z.infer<typeof sent>;
const wanted = z.object({ topic: z.string(), ignored: z.array(z.string()) });

/** Some of the messages that an owner's outbox has for a subscriber, oldest first. */
const outboxSample = (owner: string): Lookup<z.infer<typeof wanted>, Sent[]> =>
  lookup(owner, 'outbox-sample', { query: wanted, response: z.array(sent) });

/** The first, the last 200, and between them one at each of ever greater distances. A time ahead counts as 0. */
export const outboxSampleRoute = (service: string): Route =>
  answers(
    outboxSample(service),
    'any',
    (db, { topic, ignored }) => db.all`
    with relevant as not materialized (
      select position, id, created_at from kit.outbox
      where topic = ${topic} and substring(left(payload, 400) from '"type":"([^"]*)"') <> all(${ignored}))
    select id, case when created_at > clock_timestamp() then 0 else floor(extract(epoch from created_at) * 1000) end as at
    from ((select * from relevant order by position limit 1)
          union (select * from relevant order by position desc limit 200)
          union select earlier.* from generate_series(1, 40) as step, lateral (
            select * from relevant where position <= (select max(position) from kit.outbox) - (200 * 1.5 ^ step)::bigint
            order by position desc limit 1) as earlier) as sample
    order by position`,
  );

const ownerOf = ({ topic }: Receiver): string => topic.split('.')[1] ?? '';

/** The time before which every sampled event of a subscription has arrived. */
export async function receivedUpTo({ db, peers }: Service, receiver: Receiver): Promise<number> {
  const askedAt = Date.now();
  const query = { topic: receiver.topic, ignored: [...receiver.ignored.keys()] };
  const sample = await peers.ask(outboxSample(ownerOf(receiver)), query);
  const rows = await db.all<{
    id: string;
  }>`select id from kit.inbox where id = any(${sample.map(({ id }) => id)}::uuid[])`;
  const received = new Set(rows.map(({ id }) => id));
  const missing = sample.findIndex(({ id }) => !received.has(id));
  // Rows between two of the sample may be missing too, so the earlier one counts.
  return missing < 0 ? askedAt : Math.min(askedAt, Math.max(0, (sample[Math.max(0, missing - 1)] as Sent).at - 1));
}

/** A parked event has arrived, and is not applied. */
async function appliedUpTo(service: Service, receiver: Receiver): Promise<number> {
  const received = await receivedUpTo(service, receiver);
  const { parked } = await service.db.one<{ parked: Date | null }>`
    select min(case when sent_at <= greatest(now(), ${new Date()}) then sent_at else 'epoch' end) as parked
    from kit.parked left join kit.inbox using (id)
    where topic = ${receiver.topic}`;
  return Math.min(received, (parked?.getTime() ?? Infinity) - 1);
}

interface Watched {
  readonly receiver: Receiver;
  upTo: number;
  askedAt: number;
  asking?: Promise<unknown>;
}

interface Freshness {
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
  const known = new WeakMap<Service, Watched[]>();
  return async (service) => {
    const topics: Watched[] =
      known.get(service) ?? subscriptions.map((receiver) => ({ receiver, upTo: 0, askedAt: -Infinity }));
    known.set(service, topics);
    // A reading taken while the clock was ahead would pass for fresh until the clock got there.
    const forgetAhead = (): void => topics.forEach((it) => it.upTo > Date.now() && (it.upTo = 0));
    forgetAhead();
    const answering = topics.map((it) => {
      if (!it.asking && performance.now() - it.askedAt > REUSE_MS) {
        it.askedAt = performance.now();
        // An owner that does not answer keeps the time that it had.
        it.asking = appliedUpTo(service, it.receiver)
          .then(
            (time) => (it.upTo = Math.max(it.upTo, time)),
            () => {},
          )
          .finally(() => (it.asking = undefined));
      }
      return it.asking ?? Promise.resolve();
    });
    await Promise.race([Promise.all(answering), sleep(PATIENCE_MS, undefined, { ref: false })]);
    forgetAhead();
    return {
      asOf: new Date(Math.min(...topics.map(({ upTo }) => upTo))),
      behind: topics.filter(({ upTo }) => Date.now() - upTo > BEHIND_MS).map(({ receiver }) => ownerOf(receiver)),
    };
  };
}
