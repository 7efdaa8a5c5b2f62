import { setTimeout as sleep } from 'node:timers/promises';
import type { Admin } from 'kafkajs';
import type { Job } from '../background/job.ts';
import { pruneBefore } from '../background/prune-clock.ts';
import { PRUNE_CHUNK, PRUNE_EVERY_MS, retention } from '../background/prune.ts';
import { databaseName } from '../database/connection.ts';
import type { Queries } from '../database/queries.ts';
import type { Service } from '../core/service.ts';
import { kafkaAdmin } from './client.ts';

const WAIT_SECONDS = 120;

/** Whether the condition came to hold. If not, the next pass tries again. */
async function eventually(stopping: AbortSignal, condition: () => Promise<boolean>): Promise<boolean> {
  for (let waited = 0; waited < WAIT_SECONDS; waited++) {
    if (await condition()) return true;
    await sleep(1000, undefined, { signal: stopping });
  }
  return false;
}

/** Whether Kafka has the outbox up to the position `last`. */
export type ReachedKafka = (service: Service, last: number, stopping: AbortSignal) => Promise<boolean>;

/**
 * Debezium confirms a position only once Kafka has everything before it. A new slot begins confirmed, before its
 * snapshot is sent, so the position must move while one connection reads the slot.
 */
export const confirmedBySlot: ReachedKafka = async ({ db, name }, _, stopping) => {
  const slot = databaseName(name);
  let since: { pid: number; lsn: string } | undefined;
  return eventually(stopping, async () => {
    const now = await db.first<{ pid: number; lsn: string; moved: boolean | null }>`
      select active_pid as pid, pg_current_wal_lsn()::text as lsn,
             confirmed_flush_lsn > ${since?.lsn ?? null}::pg_lsn as moved
      from pg_replication_slots where slot_name = ${slot} and active and confirmed_flush_lsn is not null`;
    if (now && now.pid === since?.pid) return now.moved === true;
    since = now;
    return false;
  });
};

export const markedRelayed: ReachedKafka = ({ db }, last, stopping) =>
  eventually(
    stopping,
    async () => !(await db.first`select from kit.outbox where not relayed and position <= ${last} limit 1`),
  );

type Ends = Awaited<ReturnType<Admin['fetchTopicOffsets']>>;

interface Readers {
  readonly topic: string;
  readonly groups: string[];
}

async function allHaveReached(admin: Admin, readers: Readers, ends: Ends, end: 'low' | 'high'): Promise<boolean> {
  const reached = readers.groups.map(async (groupId) => {
    const [stored] = await admin.fetchOffsets({ groupId, topics: [readers.topic] });
    const read = new Map(stored?.partitions.map(({ partition, offset }) => [partition, Math.max(0, Number(offset))]));
    return ends.every((it) => (read.get(it.partition) ?? 0) >= Number(it[end]));
  });
  return (await Promise.all(reached)).every(Boolean);
}

/** A reader that has missed records is waiting for a resend, and would then pass the end before its rows have come. */
async function nobodyHasAGap(admin: Admin, readers: Readers): Promise<boolean> {
  return allHaveReached(admin, readers, await admin.fetchTopicOffsets(readers.topic), 'low');
}

async function allReadToEnd(admin: Admin, readers: Readers, stopping: AbortSignal): Promise<boolean> {
  const ends = await admin.fetchTopicOffsets(readers.topic);
  let whole = true;
  const ended = await eventually(stopping, async () => {
    whole = await nobodyHasAGap(admin, readers);
    return !whole || allHaveReached(admin, readers, ends, 'high');
  });
  return ended && whole;
}

/** Where the old rows end. One that is dated ahead says nothing of its age, and goes with the next old one. */
export async function lastOldPosition(db: Queries, before: Date): Promise<number | null> {
  const last = await db.first<{ position: number }>`
    select position from kit.outbox
    where created_at < ${before} and position <= coalesce(
      (select position from kit.outbox where created_at between ${before} and now() order by position limit 1),
      (select max(position) from kit.outbox))
    order by position desc limit 1`;
  return last?.position ?? null;
}

/**
 * With Kafka, outbox rows are the copy that repairs a lost slot or a lost Kafka. They go only when they are
 * past their retention and every reader of their topic is past them.
 */
export const pruneOutbox = (reachedKafka: ReachedKafka): Job => ({
  name: 'prune-outbox',
  everyMs: PRUNE_EVERY_MS,
  async run(service, stopping) {
    const { db } = service;
    const last = await lastOldPosition(db, await pruneBefore(db, retention(service).outbox));
    const topics = await db.all<Readers>`
      select topic, array(select consumer_group from kit.readers where topic = old.topic) as groups
      from (select distinct topic from kit.outbox where position <= ${last}) as old`;
    if (last === null || topics.length === 0) return;

    const admin = await kafkaAdmin(service.env);
    try {
      const whole: Readers[] = [];
      for (const readers of topics) if (await nobodyHasAGap(admin, readers)) whole.push(readers);
      if (!(await reachedKafka(service, last, stopping))) return;
      for (const readers of whole) {
        const { topic } = readers;
        for (let more = await allReadToEnd(admin, readers, stopping); more && !stopping.aborted;) {
          const deleted = await db.run`
            delete from kit.outbox where position = any(array(
              select position from kit.outbox where position <= ${last} and topic = ${topic}
              order by position limit ${PRUNE_CHUNK}))`;
          more = deleted === PRUNE_CHUNK;
        }
      }
    } finally {
      await admin.disconnect();
    }
  },
});
