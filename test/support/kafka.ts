import { randomUUID } from 'node:crypto';
import kafkajs from 'kafkajs';
import { eventually } from './eventually.ts';
import { part } from './stack.ts';

const kafka = new kafkajs.Kafka({
  brokers: [part('kafka').url],
  logLevel: kafkajs.logLevel.NOTHING,
  retry: { retries: 8, initialRetryTime: 100, maxRetryTime: 2000 },
});

async function using(client, action) {
  await client.connect();
  try {
    return await action(client);
  } finally {
    await client.disconnect();
  }
}

export const withAdmin = (action) => using(kafka.admin(), action);

export const produce = (topic, key, value) =>
  using(kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner }), (producer) =>
    producer.send({ topic, messages: [{ key, value: typeof value === 'string' ? value : JSON.stringify(value) }] }),
  );

export function envelope(source, type, subject, data, more = {}) {
  return { specversion: '1.0', id: randomUUID(), source, type, subject, time: new Date().toISOString(), data, ...more };
}

/** Everything that is on the topics now, each partition in order. */
export async function readAll(topics) {
  const offsets = await withAdmin((admin) => Promise.all(topics.map((topic) => admin.fetchTopicOffsets(topic))));
  const expected = offsets.flat().reduce((sum, { high, low }) => sum + Number(high) - Number(low), 0);
  const records = [];
  await using(kafka.consumer({ groupId: `test-${randomUUID()}`, maxWaitTimeInMs: 100 }), async (consumer) => {
    await consumer.subscribe({ topics, fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachMessage: async ({ topic, partition, message }) => {
        records.push({ topic, partition, key: String(message.key), value: String(message.value) });
      },
    });
    await eventually(() => expect(records.length).toBeGreaterThanOrEqual(expected));
  });
  return records;
}

/** How many records a service's group has yet to read, by the offsets that the broker has for it. */
export const lagOf = (service) =>
  withAdmin(async (admin) => {
    let lag = 0;
    for (const { topic, partitions } of await admin.fetchOffsets({ groupId: `tiffin.${service}` })) {
      const ends = new Map(
        (await admin.fetchTopicOffsets(topic)).map(({ partition, high }) => [partition, Number(high)]),
      );
      for (const { partition, offset } of partitions) lag += ends.get(partition) - Math.max(0, Number(offset));
    }
    return lag;
  });
