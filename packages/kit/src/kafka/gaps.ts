import type { Batch, KafkaMessage, OffsetsByTopicPartition } from 'kafkajs';
import type { Env } from '../settings.ts';
import { kafkaAdmin } from './client.ts';

/** The key of a record that is no message. It says that every retained outbox row follows, in order. */
export const RESEND_MARK = 'tiffin:resend';

const isMark = ({ key, value }: KafkaMessage): boolean => value === null && key?.toString() === RESEND_MARK;

/**
 * A partition has a gap when it has lost its first records and the group has no offset in it: kafkajs stores -2 for
 * one that is out of range. What is left would overtake what is lost, and reading on would let the lost rows be pruned
 * from the outbox. So such a partition is passed over, and no offset is stored, until the mark of a resend.
 */
export class Gaps {
  readonly #env: Env;
  readonly #groupId: string;
  readonly #onGap: (topic: string, partition: number) => void;
  /** Whether each partition that has been read from waits for a mark. */
  readonly #waiting = new Map<string, boolean>();
  #withOffset?: Promise<Set<string>>;

  constructor(env: Env, groupId: string, onGap: (topic: string, partition: number) => void) {
    this.#env = env;
    this.#groupId = groupId;
    this.#onGap = onGap;
  }

  /** For when the consumer goes back to the stored offsets: of one partition, or of all. */
  forget(only?: { topic: string; partition: number }): void {
    if (only) this.#waiting.delete(`${only.topic} ${only.partition}`);
    else this.#waiting.clear();
    this.#withOffset = undefined;
  }

  /** The messages of a batch that may be applied. */
  async readable({ topic, partition, messages }: Batch): Promise<KafkaMessage[]> {
    const name = `${topic} ${partition}`;
    if (!this.#waiting.has(name)) {
      const gap = messages[0]?.offset !== '0' && !(await (this.#withOffset ??= this.#readOffsets())).has(name);
      this.#waiting.set(name, gap);
      if (gap) this.#onGap(topic, partition);
    }
    const from = this.#waiting.get(name) ? messages.findIndex(isMark) : 0;
    if (from < 0) return [];
    this.#waiting.set(name, false);
    return messages.slice(from).filter((message) => !isMark(message));
  }

  storable({ topics }: OffsetsByTopicPartition): OffsetsByTopicPartition {
    const past = topics.map(({ topic, partitions }) => ({
      topic,
      partitions: partitions.filter(({ partition }) => this.#waiting.get(`${topic} ${partition}`) === false),
    }));
    return { topics: past.filter(({ partitions }) => partitions.length > 0) };
  }

  async #readOffsets(): Promise<Set<string>> {
    const admin = await kafkaAdmin(this.#env);
    try {
      const stored = await admin.fetchOffsets({ groupId: this.#groupId });
      return new Set(
        stored.flatMap(({ topic, partitions }) =>
          partitions.filter(({ offset }) => Number(offset) >= 0).map(({ partition }) => `${topic} ${partition}`),
        ),
      );
    } finally {
      await admin.disconnect();
    }
  }
}
