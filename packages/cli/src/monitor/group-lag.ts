import { type Component, consumerGroup, type Env, kafkaAdmin } from '@tiffin/kit';
import type { Read } from './source.ts';
import type { Group } from './summary.ts';

type Admin = Awaited<ReturnType<typeof kafkaAdmin>>;
type Ends = Awaited<ReturnType<Admin['fetchTopicOffsets']>>;

/** A partition without a committed offset (-1) is read from its oldest message. */
function lagOf(ends: Ends, committed: { partition: number; offset: string }[]): number {
  const offsets = new Map(committed.map(({ partition, offset }) => [partition, Number(offset)]));
  return ends.reduce((lag, { partition, low, high }) => {
    const next = Math.max(offsets.get(partition) ?? -1, Number(low));
    return lag + Math.max(0, Number(high) - next);
  }, 0);
}

async function readGroups(admin: Admin, services: Component[], topics: string[]): Promise<Map<string, Group>> {
  const [{ groups }, ends] = await Promise.all([
    admin.describeGroups(services.map(({ name }) => consumerGroup(name))),
    Promise.all(topics.map(async (topic) => ({ topic, ends: await admin.fetchTopicOffsets(topic) }))),
  ]);
  const readGroup = async ({ name, reads }: Component): Promise<[string, Group]> => {
    const groupId = consumerGroup(name);
    const committed = await admin.fetchOffsets({ groupId });
    const lags = ends
      .filter(({ topic }) => reads.includes(topic))
      .map(({ topic, ends }): [string, number] => [
        topic,
        lagOf(ends, committed.find((it) => it.topic === topic)?.partitions ?? []),
      ]);
    const members = groups.find((group) => group.groupId === groupId)?.members.length ?? 0;
    return [name, { members, lagByTopic: Object.fromEntries(lags) }];
  };
  return new Map(await Promise.all(services.map(readGroup)));
}

/** Asks the brokers, never the consumers. A topic that is not yet provisioned is left out. */
export function groupReader(env: Env, services: Component[]): Read<Group> {
  const wanted = [...new Set(services.flatMap(({ reads }) => reads))];
  let admin: Admin | undefined;
  let topics: string[] = [];
  return async () => {
    admin ??= await kafkaAdmin(env);
    try {
      if (topics.length < wanted.length) topics = (await admin.listTopics()).filter((topic) => wanted.includes(topic));
      return await readGroups(admin, services, topics);
    } catch (error) {
      // kafkajs keeps what it knows of the leaders after an error, so the next read starts afresh.
      admin.disconnect().catch(() => {});
      [admin, topics] = [undefined, []];
      throw error;
    }
  };
}
