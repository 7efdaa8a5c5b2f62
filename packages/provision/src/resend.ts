import {
  type Component,
  consumerGroup,
  type Env,
  kafkaAdmin,
  kafkaProducer,
  RELAY_LOCK,
  RELAY_SHARES,
  RESEND_MARK,
  withClient,
} from '@tiffin/kit';
import { waitUntil } from '@tiffin/system';
import type { ServiceDatabase } from './settings.ts';
import { topicsOf, withKafkaAdmin } from './topics.ts';

/** Marks each partition that has lost records, for the readers that wait there. Every sender must be stopped. */
export async function markResend(components: Component[], env: Env): Promise<void> {
  const admin = await kafkaAdmin(env);
  const producer = kafkaProducer(env, 'tiffin-resend');
  try {
    for (const topic of topicsOf(components)) {
      // A broker names itself the leader of a new partition a moment before it acts as one.
      const ends = await waitUntil(`the offsets of ${topic}`, () => admin.fetchTopicOffsets(topic), {
        timeoutMs: 60_000,
      });
      const cut = ends.filter(({ low }) => Number(low) > 0);
      const marks = cut.map(({ partition }) => ({ topic, partition, key: RESEND_MARK, value: null }));
      if (marks.length > 0) await producer.send(marks);
    }
  } finally {
    await Promise.all([admin.disconnect(), producer.close()]);
  }
}

/** Kafka's NON_EMPTY_GROUP and GROUP_ID_NOT_FOUND. */
const NOTHING_TO_REWIND = [68, 69];

/** A running service's group is empty for a moment while its consumer restarts, as it does when its topics are lost. */
function unlessRunningOrGone(error: Error & { groups?: { errorCode?: number }[] }): void {
  if (!error.groups?.every(({ errorCode = 0 }) => NOTHING_TO_REWIND.includes(errorCode))) throw error;
}

/** A stopped service may have a restored database, which its offsets are ahead of. Without them it reads all again. */
export async function rewindStoppedReaders(components: Component[], env: Env): Promise<void> {
  await withKafkaAdmin(env, async (admin) => {
    const { groups } = await admin.describeGroups(components.map(({ name }) => consumerGroup(name)));
    const stopped = groups.filter(({ state }) => state === 'Empty').map(({ groupId }) => groupId);
    if (stopped.length > 0) await admin.deleteGroups(stopped).catch(unlessRunningOrGone);
  });
}

/** Makes the relays send the retained rows again. They wait, for their locks, until `whileStopped` has ended. */
export async function relayAgain(
  [first, ...rest]: ServiceDatabase[],
  whileStopped: () => Promise<void>,
): Promise<void> {
  if (!first) return whileStopped();
  await withClient(first.owner, async (owner) => {
    await owner.query('SELECT pg_advisory_lock($1, share) FROM generate_series(0, $2 - 1) AS share', [
      RELAY_LOCK,
      RELAY_SHARES,
    ]);
    await owner.query('UPDATE kit.outbox SET relayed = false WHERE relayed');
    await relayAgain(rest, whileStopped);
  });
}
