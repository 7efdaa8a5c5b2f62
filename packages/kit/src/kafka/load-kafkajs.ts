// kafkajs, with fixes for its faults. They replace its private methods, so package.json names its exact version.
import { createRequire } from 'node:module';
import type kafkajs from 'kafkajs';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface ConsumerGroup {
  lastRequest: number;
  heartbeat: (this: ConsumerGroup, options: unknown) => Promise<void>;
}

interface Connection {
  chunks: Buffer[];
  bytesBuffered: number;
  bytesNeeded: number;
  isConnected(): boolean;
  rejectRequests(error: Error): void;
  disconnect(): Promise<unknown>;
  connect: (this: Connection) => Promise<unknown>;
  send: (this: Connection, request: unknown) => Promise<unknown>;
}

const require = createRequire(import.meta.url);

/** kafkajs 2.2.4 reschedules this check every millisecond even with nothing pending (tulios/kafkajs#1556). */
function stopIdleWakeUps(): void {
  const { prototype } = require('kafkajs/src/network/requestQueue') as { prototype: RequestQueue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}

/** kafkajs 2.2.4 sends no heartbeat until the wall clock has passed its last one, and is put out of its group. */
function heartbeatAfterClockJumpsBack(): void {
  const { prototype } = require('kafkajs/src/consumer/consumerGroup') as { prototype: ConsumerGroup };
  const { heartbeat } = prototype;
  prototype.heartbeat = function (options) {
    if (this.lastRequest > Date.now()) this.lastRequest = 0;
    return heartbeat.call(this, options);
  };
}

/** kafkajs 2.2.4 keeps a connection on which a request has timed out, and sends every retry down the same dead socket. */
function closeSilentConnections(): void {
  const { prototype } = require('kafkajs/src/network/connection') as { prototype: Connection };
  const { send } = prototype;
  prototype.send = function (request) {
    return send.call(this, request).catch(async (error: Error) => {
      if (error.name === 'KafkaJSRequestTimeoutError') {
        this.rejectRequests(error);
        await this.disconnect();
      }
      throw error;
    });
  };
}

/** kafkajs 2.2.4 opens a socket for each request that finds none, and reads on from the last socket's half answer. */
function reconnectCleanly(): void {
  const { prototype } = require('kafkajs/src/network/connection') as { prototype: Connection };
  const { connect } = prototype;
  const attempts = new WeakMap<Connection, Promise<unknown>>();
  prototype.connect = function () {
    if (!this.isConnected() && !attempts.has(this)) {
      Object.assign(this, { chunks: [], bytesBuffered: 0, bytesNeeded: Int32Array.BYTES_PER_ELEMENT });
      attempts.set(
        this,
        connect.call(this).finally(() => attempts.delete(this)),
      );
    }
    return attempts.get(this) ?? Promise.resolve(true);
  };
}

let loaded: typeof kafkajs | undefined;

/** Loads it when it is first needed, since it is a fifth of the kit's load time and an embedded stack has no use for it. */
export function loadKafkajs(): typeof kafkajs {
  if (loaded) return loaded;
  stopIdleWakeUps();
  heartbeatAfterClockJumpsBack();
  closeSilentConnections();
  reconnectCleanly();
  return (loaded = require('kafkajs') as typeof kafkajs);
}
