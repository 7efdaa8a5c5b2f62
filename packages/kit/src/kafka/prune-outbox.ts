import { setTimeout as sleep } from 'node:timers/promises';
import type { Admin } from 'kafkajs';
import type { Job } from '../background/job.ts';
import { PRUNE_CHUNK, PRUNE_EVERY_MS, ago, retention } from '../background/prune.ts';
import { databaseName } from '../database/connection.ts';
import type { Service } from '../service.ts';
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

async function readToEnd(admin: Admin, topic: string, groupId: string, stopping: AbortSignal): Promise<boolean> {
  const ends = await admin.fetchTopicOffsets(topic);
  return eventually(stopping, async () => {
    const [stored] = await admin.fetchOffsets({ groupId, topics: [topic] });
    const read = new Map(stored?.partitions.map(({ partition, offset }) => [partition, Math.max(0, Number(offset))]));
    return ends.every(({ partition, high }) => (read.get(partition) ?? 0) >= Number(high));
  });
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
    const before = ago(retention(service).outbox);
    const { last } = await db.one<{ last: number | null }>`
      select coalesce((select position - 1 from kit.outbox where created_at >= ${before} order by position limit 1),
                      (select max(position) from kit.outbox)) as last`;
    const topics = await db.all<{ topic: string; groups: string[] }>`
      select topic, array(select consumer_group from kit.readers where topic = old.topic) as groups
      from (select distinct topic from kit.outbox where position <= ${last}) as old`;
    if (last === null || topics.length === 0 || !(await reachedKafka(service, last, stopping))) return;

    const admin = await kafkaAdmin(service.env);
    try {
      for (const { topic, groups } of topics) {
        const past = await Promise.all(groups.map((group) => readToEnd(admin, topic, group, stopping)));
        for (let more = past.every(Boolean); more && !stopping.aborted;) {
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
