import type { Message, Producer } from 'kafkajs';
import type { Env } from '../settings.ts';
import { kafkaClient } from './client.ts';
import { loadKafkajs } from './load-kafkajs.ts';

export interface KafkaProducer {
  /** Resolves once every in-sync replica has the records. One call at a time. */
  send(records: readonly (Message & { topic: string })[]): Promise<void>;
  close(): Promise<void>;
}

/** Puts a key in the same partition as Debezium does. It connects when first used, and again after a failure. */
export function kafkaProducer(env: Env, clientId: string): KafkaProducer {
  let producer: Producer | undefined;
  async function close(): Promise<void> {
    const closing = producer?.disconnect();
    producer = undefined;
    await closing?.catch(() => {});
  }
  return {
    close,
    async send(records) {
      const topicMessages = [...new Set(records.map(({ topic }) => topic))].map((topic) => ({
        topic,
        messages: records.filter((record) => record.topic === topic),
      }));
      try {
        if (!producer) {
          producer = kafkaClient(env, clientId).producer({
            idempotent: true,
            createPartitioner: loadKafkajs().Partitioners.DefaultPartitioner,
            allowAutoTopicCreation: false,
            // The caller tries again, with a new producer.
            retry: { retries: 1 },
          });
          await producer.connect();
        }
        await producer.sendBatch({ acks: -1, timeout: 8000, topicMessages });
      } catch (error) {
        // The broker may have the failed batch, and would take the next, with the same sequence numbers, for a repeat.
        void close();
        throw error;
      }
    },
  };
}
