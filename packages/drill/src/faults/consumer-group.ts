import { consumerGroup, loadKafkajs } from '@tiffin/kit';
import { waitUntil } from '@tiffin/system';
import type { Admin, Consumer } from 'kafkajs';
import type { Fault, FaultEffect } from './fault.ts';

/** Records, in each partition. */
const REWIND_BY = 100;

interface Membership {
  readonly member: Consumer;
  readonly admin: Admin;
  readonly groupId: string;
  /** The member's partitions, by topic. */
  readonly assigned: Record<string, number[]>;
}

/** Gives the number of messages that will come again. */
type Visit = (membership: Membership) => Promise<number>;

async function topicsOf(admin: Admin, groupId: string): Promise<string[] | false> {
  const [group] = (await admin.describeGroups([groupId])).groups;
  const metadata = group?.state === 'Stable' && group.members[0]?.memberMetadata;
  return (metadata && loadKafkajs().AssignerProtocol.MemberMetadata.decode(metadata)?.topics) || false;
}

/** Joins a service's group as one more member that reads nothing, and leaves again: two rebalances. */
const asMember =
  (visit: Visit): Fault =>
  async ({ stack, random, signal }) => {
    const service = random.pick(stack.services);
    const groupId = consumerGroup(service);
    const { Kafka, logLevel } = loadKafkajs();
    const kafka = new Kafka({ brokers: [stack.part('kafka').url], logLevel: logLevel.NOTHING });
    async function attempt(): Promise<FaultEffect | false> {
      const admin = kafka.admin();
      const retry = { restartOnFailure: (): Promise<boolean> => Promise.resolve(false) };
      const member = kafka.consumer({ groupId, sessionTimeout: 6000, maxWaitTimeInMs: 100, retry });
      let assigned = {};
      member.on(member.events.GROUP_JOIN, ({ payload }) => (assigned = payload.memberAssignment));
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
        return { target: service, repeated: await visit({ member, admin, groupId, assigned }) };
      } finally {
        await Promise.all([member.disconnect(), admin.disconnect()]);
      }
    }
    return waitUntil(`a place in the group ${groupId}`, attempt, { signal, intervalMs: 500 });
  };

export const rebalance = asMember(async () => 0);

/** Only a member may move a live group's offsets. Those who take its partitions over start from there. */
export const rewindOffsets = asMember(async ({ member, admin, groupId, assigned }) => {
  const rewound = (await admin.fetchOffsets({ groupId })).flatMap(({ topic, partitions }) =>
    partitions
      .filter(({ offset }) => Number(offset) > 0)
      .map(({ partition, offset }) => {
        const by = Math.min(Number(offset), REWIND_BY);
        return { topic, partition, offset: String(Number(offset) - by), by };
      }),
  );
  await member.commitOffsets(rewound);
  // The other members may store their own partitions' offsets again before they let go.
  const held = rewound.filter(({ topic, partition }) => assigned[topic]?.includes(partition));
  return held.reduce((sum, { by }) => sum + by, 0);
});
