import { setTimeout as sleep } from 'node:timers/promises';
import type { Consumer, EachBatchPayload, KafkaMessage, LogEntry } from 'kafkajs';
import { startLoop } from '../background/loop.ts';
import type { Inbox } from '../messages/inbox.ts';
import { counter } from '../core/metrics.ts';
import { consumerGroup, kafkaClient } from './client.ts';
import { Gaps } from './gaps.ts';

const countReset = counter('tiffin_offset_resets_total', 'Offsets out of range: Kafka may have lost messages.');

/** How long the partitions of a killed replica stay unread. */
const SESSION_TIMEOUT_MS = 6000;
const HEARTBEAT_MS = 1000;
/** Offsets only spare the inbox some duplicates after a crash, so they need not be stored for every batch. */
const COMMIT_EVERY_MS = 500;
/** A service that no customer waits for fetches at most this often. A batch costs little more than one message does. */
const FETCH_EVERY_MS = 150;
const UNKNOWN_TOPIC = 'This server does not host this topic-partition';

interface KafkaConsumer {
  /** Whether it is a member of its group. */
  isReady(): boolean;
  stop(): Promise<unknown>;
}

/** Resolves when the messages are in the database. Meanwhile it stays in the group, however long that takes. */
async function store(inbox: Inbox, messages: KafkaMessage[], { batch, ...run }: EachBatchPayload): Promise<boolean> {
  const deliveries = messages.map(({ key, value }) => ({
    topic: batch.topic,
    key: key?.toString() ?? '',
    body: value ?? '',
  }));
  let evicted = false;
  const beating = setInterval(() => void run.heartbeat().catch(() => (evicted = true)), HEARTBEAT_MS);
  try {
    while (run.isRunning() && !run.isStale() && !evicted) {
      try {
        await inbox.receive(deliveries);
        return true;
      } catch (error) {
        inbox.service.log.warn({ err: error, topic: batch.topic }, 'messages cannot be stored; consuming is paused');
        await sleep(500);
      }
    }
    return false;
  } finally {
    clearInterval(beating);
  }
}

/** Feeds a service's inbox from Kafka. It keeps trying while the brokers are away. */
export function startKafkaConsumer(inbox: Inbox, isUrgent: boolean): KafkaConsumer {
  const { service } = inbox;
  const groupId = consumerGroup(service.name);
  let member = false;
  let restart: (() => void) | undefined;
  countReset(service, {}, 0);

  const gaps = new Gaps(service.env, groupId, (topic, partition) => {
    countReset(service, {});
    service.log.warn({ topic, partition }, 'Kafka has dropped unread records; the partition waits for a resend');
  });

  function onLog({ log: { message, error, topic, partition } }: LogEntry): void {
    // kafkajs has no event for this.
    if (message.startsWith('Offset out of range, resetting')) {
      countReset(service, {});
      gaps.outOfRange(String(topic), Number(partition));
    }
    // kafkajs would keep its place in a lost topic, and so skip the first records of the one that replaces it.
    if (error === UNKNOWN_TOPIC) restart?.();
    service.log.warn({ cause: error, topic }, `kafka: ${message}`);
  }
  const kafka = kafkaClient(service.env, groupId, { onLog });

  async function consume(consumer: Consumer): Promise<void> {
    let committedAt = -Infinity;
    let flush: (() => Promise<void>) | undefined;
    async function commitIfDue(): Promise<void> {
      if (!flush || performance.now() - committedAt < COMMIT_EVERY_MS) return;
      const commit = flush;
      [flush, committedAt] = [undefined, performance.now()];
      await commit().catch(() => (flush ??= commit));
    }
    consumer.on(consumer.events.FETCH_START, () => void commitIfDue());

    await consumer.connect();
    // Also decides where an offset that is out of range goes: to the start, never past unread messages.
    await consumer.subscribe({ topics: [...inbox.topics], fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachBatchAutoResolve: false,
      // All the partitions of one fetch then reach the inbox together, and share a transaction.
      partitionsConsumedConcurrently: 128,
      async eachBatch(payload) {
        const pause = isUrgent ? undefined : sleep(FETCH_EVERY_MS);
        if (!(await gaps.read(payload.batch, (messages) => store(inbox, messages, payload)))) return;
        payload.resolveOffset(payload.batch.lastOffset());
        flush = () => payload.commitOffsetsIfNecessary(gaps.storable(payload.uncommittedOffsets()));
        await pause;
      },
    });
  }

  // kafkajs restarts itself after some crashes and stops for good after others, so every restart is made here.
  const loop = startLoop('kafka', service.log, 1000, async (stopping) => {
    const consumer = kafka.consumer({
      groupId,
      sessionTimeout: SESSION_TIMEOUT_MS,
      rebalanceTimeout: 20_000,
      heartbeatInterval: HEARTBEAT_MS,
      // A record ends the wait at once. An idle fetch costs CPU, and a long one delays a rebalance or a stop.
      maxWaitTimeInMs: 1500,
      maxBytesPerPartition: 256 * 1024,
      maxBytes: 2 * 1024 * 1024,
      allowAutoTopicCreation: false,
      retry: { retries: 5, restartOnFailure: () => Promise.resolve(false) },
    });
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => (end = resolve));
    stopping.addEventListener('abort', end);
    consumer.on(consumer.events.CRASH, end);
    consumer.on(consumer.events.GROUP_JOIN, () => {
      member = true;
      gaps.forget();
    });
    try {
      await Promise.race([consume(consumer), ended]);
      // Not before now: a first join cannot be stopped.
      restart = end;
      // After so long a silence its group has gone on without it.
      consumer.on(consumer.events.REQUEST_TIMEOUT, ({ payload: { broker } }) => {
        service.log.warn({ broker }, 'kafka: a broker does not answer');
        end();
      });
      await ended;
    } finally {
      member = false;
      stopping.removeEventListener('abort', end);
      await consumer.disconnect();
    }
  });

  return { isReady: () => member, stop: () => loop.stop() };
}
