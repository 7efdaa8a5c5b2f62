import { consumerGroup } from '@tiffin/kit';
import kafkajs, { type Admin, type Consumer } from 'kafkajs';
import { waitUntil } from '../../wait-until.ts';
import type { Fault } from './fault.ts';

/** Records, in each partition. */
const REWIND_BY = 100;

type Visit = (member: Consumer, admin: Admin, groupId: string) => Promise<void>;

async function topicsOf(admin: Admin, groupId: string): Promise<string[] | false> {
  const [group] = (await admin.describeGroups([groupId])).groups;
  const metadata = group?.state === 'Stable' && group.members[0]?.memberMetadata;
  return (metadata && kafkajs.AssignerProtocol.MemberMetadata.decode(metadata)?.topics) || false;
}

/** Joins a service's group as one more member that reads nothing, and leaves again: two rebalances. */
const asMember =
  (visit: Visit): Fault =>
  async ({ stack, dice, signal }) => {
    const service = dice.pick(stack.services);
    const groupId = consumerGroup(service);
    const kafka = new kafkajs.Kafka({ brokers: [stack.part('kafka').url], logLevel: kafkajs.logLevel.NOTHING });
    async function attempt(): Promise<string | false> {
      const admin = kafka.admin();
      const retry = { restartOnFailure: (): Promise<boolean> => Promise.resolve(false) };
      const member = kafka.consumer({ groupId, sessionTimeout: 6000, maxWaitTimeInMs: 100, retry });
      try {
        await Promise.all([admin.connect(), member.connect()]);
        const topics = await topicsOf(admin, groupId);
        if (!topics) return false;
        await member.subscribe({ topics, fromBeginning: true });
        await member.run({
          autoCommit: false,
          eachBatchAutoResolve: false,
          eachBatch: async (run) => void run.pause(),
        });
        await visit(member, admin, groupId);
        return service;
      } finally {
        await Promise.all([member.disconnect(), admin.disconnect()]);
      }
    }
    return waitUntil(`a place in the group ${groupId}`, attempt, { signal, intervalMs: 500 });
  };

export const rebalance = asMember(async () => {});

/** Only a member may move a live group's offsets. Those who take its partitions over start from there. */
export const rewindOffsets = asMember(async (member, admin, groupId) => {
  const rewound = (await admin.fetchOffsets({ groupId })).flatMap(({ topic, partitions }) =>
    partitions.map(({ partition, offset }) => ({
      topic,
      partition,
      offset: String(Math.max(0, Number(offset) - REWIND_BY)),
    })),
  );
  await member.commitOffsets(rewound);
});
