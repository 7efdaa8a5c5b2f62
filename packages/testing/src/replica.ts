import { Relay, processLog, startLoop } from '@tiffin/kit';
import type { Component, Database, Env, Inbox, Logger, Loop, Running, Service } from '@tiffin/kit';
import { createClient, mintToken, type Client } from './client.ts';
import type { MessageLog } from './message-log.ts';
import { serve } from './serve.ts';

/** What `defineService` returns. */
export type TestableService = Pick<Component, 'name' | 'migrations' | 'start'>;

/** One running copy of a service. */
export interface Replica {
  readonly service: Service;
  readonly db: Database;
  /** Serves this replica's routes alone. */
  readonly url: string;
  as(this: void, role: string | readonly string[], id?: string): Client;
  /** Takes messages as a transport would hand them over: several at once, twice, or malformed. */
  readonly inbox: Inbox;
  /** Its database stays, so that another replica can start on it. */
  stop(this: void): Promise<void>;
}

export interface StartedReplica extends Replica {
  readonly running: Running;
  /** Moves messages from the replica's outbox to the log. */
  readonly relay: Loop;
  /** Moves messages from the log to the replica's inbox. */
  readonly feed: Loop;
}

interface ReplicaHost {
  readonly env: Env;
  readonly log?: Logger;
  readonly messages: MessageLog;
  /** Whether the replica may be handed messages yet. */
  isReady(): boolean;
  isHeld(): boolean;
  /** The log has grown. */
  appended(): void;
  stopping(replica: StartedReplica): void;
}

/** Each commit wakes the relay. The poll finds the rows of one whose answer was lost. */
const RELAY_POLL_MS = 5000;

function startRelay(inbox: Inbox, host: ReplicaHost): Loop {
  const { db, log } = inbox.service;
  const outbox = new Relay(db, async (rows) => {
    for (const row of rows) host.messages.append(row);
    host.appended();
  });
  return startLoop('relay', log, RELAY_POLL_MS, async () => {
    const more = !host.isHeld() && (await outbox.runOnce());
    await outbox.deleteDelivered();
    return more;
  });
}

function startFeed(inbox: Inbox, host: ReplicaHost): Loop {
  const { name, log } = inbox.service;
  return startLoop('feed', log, RELAY_POLL_MS, async () => {
    if (host.isReady()) await host.messages.feed(name, (deliveries) => inbox.receive(deliveries));
  });
}

export async function startReplica(component: TestableService, host: ReplicaHost): Promise<StartedReplica> {
  const { env, log = processLog({ env }).child({ service: component.name }) } = host;
  let linked: { inbox: Inbox; relay: Loop; feed: Loop } | undefined;
  const running = await component.start({
    env,
    log,
    transport: {
      link(inbox) {
        const [relay, feed] = [startRelay(inbox, host), startFeed(inbox, host)];
        linked = { inbox, relay, feed };
        const stop = (): Promise<unknown> => Promise.all([relay.stop(), feed.stop()]);
        return { outboxChanged: () => relay.wake(), check: async () => {}, stop };
      },
    },
  });
  if (!linked || !running.router) throw new Error(`${component.name} was not made by defineService`);
  const { inbox, relay, feed } = linked;
  const server = await serve(running.router);
  let stopped: Promise<unknown> | undefined;
  const replica: StartedReplica = {
    running,
    relay,
    feed,
    service: inbox.service,
    db: inbox.service.db,
    url: server.url,
    as: (role, id = 'test') => createClient(server.url, id, mintToken(role, id)),
    inbox,
    async stop() {
      host.stopping(replica);
      server.close();
      await (stopped ??= running.stop());
    },
  };
  return replica;
}
