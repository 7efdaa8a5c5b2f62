import { z } from 'zod';
import { startLoop, type Loop } from '../background/loop.ts';
import { databaseName } from '../database/connection.ts';
import { kafkaSettings } from '../kafka/client.ts';
import { startKafkaConsumer } from '../kafka/consumer.ts';
import { confirmedBySlot, markedRelayed, pruneOutbox, type ReachedKafka } from '../kafka/prune-outbox.ts';
import { startKafkaRelay } from '../kafka/relay.ts';
import type { Delivery } from '../core/envelope.ts';
import type { Inbox } from '../messages/inbox.ts';
import { Relay } from '../messages/relay.ts';
import type { Service } from '../core/service.ts';
import { readSettings, type Env } from '../settings.ts';

interface Link {
  outboxChanged(): void;
  /** Throws, naming the cause, while messages do not flow. */
  check(): Promise<void>;
  stop(): Promise<unknown>;
}

/** Carries outbox rows to inboxes. This is all that differs between the embedded stack and the CDC one. */
export interface Transport {
  link(inbox: Inbox, isUrgent?: boolean): Link;
}

const NOT_RECEIVING = 'not receiving messages';

/** Debezium makes the slot once it can read the outbox. The slot outlasts an outage of Connect, so a replica can start during one. */
async function checkSlotExists({ db, name }: Service): Promise<void> {
  if (await db.first`select from pg_replication_slots where slot_name = ${databaseName(name)}`) return;
  throw new Error('not sending messages: Debezium has not made its replication slot');
}

/** A service consumes, and prunes what everyone has read. Without a relay of its own, Debezium does the sending. */
function throughKafka(reachedKafka: ReachedKafka, startRelay?: typeof startKafkaRelay): Transport {
  return {
    link(inbox, isUrgent = true) {
      const { service } = inbox;
      const consumer = inbox.topics.length > 0 ? startKafkaConsumer(inbox, isUrgent) : undefined;
      const relay = startRelay?.(service);
      const job = pruneOutbox(reachedKafka);
      const pruning = startLoop(job.name, service.log, job.everyMs, (stopping) => job.run(service, stopping));
      return {
        outboxChanged: () => relay?.wake(),
        async check() {
          if (consumer && !consumer.isReady()) throw new Error(NOT_RECEIVING);
          if (!relay) await checkSlotExists(service);
        },
        stop: () => Promise.all([consumer?.stop(), relay?.stop(), pruning.stop()]),
      };
    },
  };
}

/** Each commit wakes the relay. The poll finds the rows of one whose answer was lost. */
const RELAY_POLL_MS = 5000;
const DELETE_AFTER_MS = 200;

/** A relay per service hands its rows to the inboxes in this process. */
function embedded(serviceCount: number): Transport {
  const inboxes: Inbox[] = [];
  const links: Link[] = [];
  // A row is deleted once it is delivered, so nothing moves until every subscriber is there.
  const complete = (): boolean => inboxes.length === serviceCount;
  async function deliver(deliveries: Delivery[]): Promise<void> {
    const outcomes = await Promise.allSettled(inboxes.map((inbox) => inbox.receive(deliveries)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }
  return {
    link(inbox) {
      const { service } = inbox;
      const relay = new Relay(service.db, deliver);
      const loop: Loop = startLoop('relay', service.log, RELAY_POLL_MS, async () => {
        const more = complete() && (await relay.runOnce());
        if (relay.hasRowsToDelete) loop.wake(new Date(Date.now() + DELETE_AFTER_MS));
        return more;
      });
      const stop = (): Promise<unknown> => loop.stop().then(() => relay.deleteDelivered().catch(() => {}));
      const check = (): Promise<void> => (complete() ? Promise.resolve() : Promise.reject(new Error(NOT_RECEIVING)));
      const link = { outboxChanged: () => loop.wake(), check, stop };
      inboxes.push(inbox);
      links.push(link);
      for (const each of links) each.outboxChanged();
      return link;
    },
  };
}

export function chooseTransport(env: Env, serviceCount: number): Transport {
  const { TIFFIN_TRANSPORT } = readSettings(
    {
      /**
       * @setting `kafka` is through Debezium. With `relay` the services publish to Kafka themselves, and with
       * `embedded` all run in one process. Provisioning has no default.
       */
      TIFFIN_TRANSPORT: z.enum(['kafka', 'relay', 'embedded']).default('kafka'),
    },
    env,
  );
  if (TIFFIN_TRANSPORT === 'embedded') return embedded(serviceCount);
  if (serviceCount > 0) kafkaSettings({ env });
  return TIFFIN_TRANSPORT === 'relay' ? throughKafka(markedRelayed, startKafkaRelay) : throughKafka(confirmedBySlot);
}
