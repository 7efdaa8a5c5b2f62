import { type Component, type Env, kafkaAdmin } from '@tiffin/kit';
import { waitUntil } from '@tiffin/system';
import { heartbeatTopic } from './connector-config.ts';
import type { ProvisionSettings, TopicSettings } from './settings.ts';

type Admin = Awaited<ReturnType<typeof kafkaAdmin>>;

interface Topic {
  topic: string;
  numPartitions: number;
}

export async function withKafkaAdmin<T>(env: Env, work: (admin: Admin) => Promise<T>): Promise<T> {
  const admin = await kafkaAdmin(env);
  try {
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

async function createMissing(admin: Admin, topics: Topic[], replicationFactor = -1): Promise<void> {
  const existing = await admin.listTopics();
  const missing = topics.filter(({ topic }) => !existing.includes(topic));
  if (missing.length === 0) return;
  await admin.createTopics({
    topics: missing.map((topic) => ({ ...topic, replicationFactor })),
    waitForLeaders: false,
    timeout: 30_000,
  });
}

/** Waits until every partition has a leader, which kafkajs's own wait does not ensure under KRaft. */
async function partitionCounts(admin: Admin, names: string[], signal?: AbortSignal): Promise<Map<string, number>> {
  return waitUntil(
    "the topics' leaders",
    async () => {
      const { topics } = await admin.fetchTopicMetadata({ topics: names });
      const led = topics.every(({ partitions }) => partitions.length && partitions.every(({ leader }) => leader >= 0));
      return led && new Map(topics.map(({ name, partitions }) => [name, partitions.length]));
    },
    { signal },
  );
}

export function topicsOf(components: Component[]): string[] {
  return [...new Set(components.flatMap(({ owns, reads }) => [...owns, ...reads]))];
}

export async function lacksTopics(components: Component[], env: Env): Promise<boolean> {
  const existing = await withKafkaAdmin(env, (admin) => admin.listTopics());
  return topicsOf(components).some((topic) => !existing.includes(topic));
}

export async function provisionTopics(
  { components, servers }: ProvisionSettings,
  { partitions, replicas }: TopicSettings,
  env: Env,
  signal?: AbortSignal,
): Promise<void> {
  const names = topicsOf(components);
  const topics = [
    ...names.map((topic) => ({ topic, numPartitions: partitions })),
    ...servers
      .flatMap(({ captured }) => captured)
      .map(({ name }) => ({ topic: heartbeatTopic(name), numPartitions: 1 })),
  ];
  const counts = await withKafkaAdmin(env, async (admin) => {
    await createMissing(admin, topics, replicas);
    return partitionCounts(admin, names, signal);
  });
  const different = names.find((name) => counts.get(name) !== partitions);
  if (different === undefined) return;
  throw new Error(
    `The topic ${different} has ${counts.get(different)} partitions, but TIFFIN_TOPIC_PARTITIONS is ${partitions}. ` +
      "Another count would move a key's messages to another partition, out of order, so it is not changed.",
  );
}
