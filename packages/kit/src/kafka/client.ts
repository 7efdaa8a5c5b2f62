import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import net from 'node:net';
import tls from 'node:tls';
import kafkajs, { type Admin, type ISocketFactory, type Kafka, type LogEntry, type SASLOptions } from 'kafkajs';
import { z } from 'zod';
import { StartRefused, setting, type Env } from '../settings.ts';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface ConsumerGroup {
  lastRequest: number;
  heartbeat: (this: ConsumerGroup, options: unknown) => Promise<void>;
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
stopIdleWakeUps();

/** kafkajs 2.2.4 sends no heartbeat until the wall clock has passed its last one, and is put out of its group. */
function keepBeatingAfterStepBack(): void {
  const { prototype } = require('kafkajs/src/consumer/consumerGroup') as { prototype: ConsumerGroup };
  const { heartbeat } = prototype;
  prototype.heartbeat = function (options) {
    if (this.lastRequest > Date.now()) this.lastRequest = 0;
    return heartbeat.call(this, options);
  };
}
keepBeatingAfterStepBack();

/** kafkajs's own factory leaves Nagle's algorithm on, which delays small requests. */
const socketFactory: ISocketFactory = ({ host, port, ssl, onConnect }) => {
  const socket = ssl
    ? tls.connect({ host, port, servername: net.isIP(host) ? undefined : host, ...ssl }, onConnect)
    : net.connect({ host, port }, onConnect);
  return socket.setKeepAlive(true, 60_000).setNoDelay(true);
};

const pemFile = z.string().transform((path, context) => {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    context.addIssue('the file cannot be read');
    return z.NEVER;
  }
});

export const kafkaSettings = setting(
  {
    TIFFIN_KAFKA_BROKERS: z.string().regex(/^[^\s,/]+:\d+(,[^\s,/]+:\d+)*$/, 'expected host:port, separated by commas'),
    TIFFIN_KAFKA_TLS: z.stringbool().default(false),
    TIFFIN_KAFKA_CA_FILE: pemFile.optional(),
    TIFFIN_KAFKA_SASL_MECHANISM: z.enum(['plain', 'scram-sha-256', 'scram-sha-512']).optional(),
    TIFFIN_KAFKA_USERNAME: z.string().optional(),
    TIFFIN_KAFKA_PASSWORD: z.string().optional(),
  },
  (values) => {
    const { TIFFIN_KAFKA_SASL_MECHANISM: mechanism, TIFFIN_KAFKA_CA_FILE: ca } = values;
    const { TIFFIN_KAFKA_USERNAME: username, TIFFIN_KAFKA_PASSWORD: password } = values;
    if (mechanism && !(username && password)) {
      throw new StartRefused('TIFFIN_KAFKA_SASL_MECHANISM needs TIFFIN_KAFKA_USERNAME and TIFFIN_KAFKA_PASSWORD');
    }
    return {
      brokers: values.TIFFIN_KAFKA_BROKERS.split(','),
      ssl: ca ? { ca } : values.TIFFIN_KAFKA_TLS,
      sasl: mechanism && ({ mechanism, username, password } as SASLOptions),
    };
  },
);

export function kafkaClient(env: Env, clientId: string, onLog: (entry: LogEntry) => void = () => {}): Kafka {
  return new kafkajs.Kafka({
    ...kafkaSettings({ env }),
    clientId,
    socketFactory,
    connectionTimeout: 5000,
    // Set in full, because kafkajs picks other values when NODE_ENV is "test".
    retry: { retries: 5, initialRetryTime: 100, maxRetryTime: 2000, factor: 0.2, multiplier: 2 },
    logLevel: kafkajs.logLevel.WARN,
    logCreator: () => onLog,
  });
}

export async function kafkaAdmin(env: Env): Promise<Admin> {
  const admin = kafkaClient(env, 'tiffin-admin').admin();
  await admin.connect();
  return admin;
}

export const consumerGroup = (service: string): string => `tiffin.${service}`;
