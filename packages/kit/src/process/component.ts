import type { RequestListener } from 'node:http';
import type { Router } from 'express';
import type { Logger } from '../log.ts';
import type { Receiver } from '../messages/subscription.ts';
import type { Env } from '../settings.ts';
import type { Transport } from './transport.ts';

export interface Host {
  readonly env: Env;
  readonly log: Logger;
  readonly transport: Transport;
  /** What answers the requests of each component of this process, by its name. */
  readonly local?: ReadonlyMap<string, RequestListener>;
}

export interface Running {
  /** Served on the process's internal port. */
  readonly router?: Router;
  /** Throws, naming the cause, while it should get no traffic. */
  checkReady(): Promise<void>;
  /** Throws, naming the cause, while its messages do not flow. It can still answer requests, which only need the outbox. */
  checkMessages?(): Promise<void>;
  /** Whether a timer, job or outside call is due or under way. A test waits for that to end. */
  isBusy?(): boolean;
  /** Called before each scrape. */
  refreshMetrics?(): Promise<void>;
  /** Finishes the requests at a port of its own, in bounded time, before anything in the process stops. */
  drain?(): Promise<void>;
  stop(): Promise<unknown>;
}

/** What a folder under services/ exports. `defineService` makes one; one without a database is written by hand. */
export interface Component {
  readonly name: string;
  readonly migrations?: URL;
  /** The topics that it owns, and those that it reads. */
  readonly owns: readonly string[];
  readonly reads: readonly string[];
  /** Whether someone may be waiting for its messages, so that its outbox is worth polling often. */
  readonly isUrgent?: boolean;
  readonly receivers?: readonly Receiver[];
  /** Throws `StartRefused` for a bad setting. It touches no network. */
  checkSettings(env: Env): void;
  start(host: Host): Promise<Running>;
}
