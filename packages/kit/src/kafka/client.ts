import net from 'node:net';
import tls from 'node:tls';
import type { Admin, ISocketFactory, Kafka, LogEntry, SASLOptions } from 'kafkajs';
import { z } from 'zod';
import { pemFile } from '../pem-file.ts';
import { StartRefused, setting, type Env } from '../settings.ts';
import { loadKafkajs } from './load-kafkajs.ts';

/** kafkajs's own factory leaves Nagle's algorithm on, which delays small requests. */
const socketFactory: ISocketFactory = ({ host, port, ssl, onConnect }) => {
  const socket = ssl
    ? tls.connect({ host, port, servername: net.isIP(host) ? undefined : host, ...ssl }, onConnect)
    : net.connect({ host, port }, onConnect);
  // A socket that kafkajs has only ended can still connect or fail later, which it takes for news of the next one.
  socket.end = () => socket.destroy();
  return socket.setKeepAlive(true, 60_000).setNoDelay(true);
};

/** `socketFactory` reads `ca` for each connection. */
function trusting(path: string): tls.ConnectionOptions {
  const read = pemFile(path, 'TIFFIN_KAFKA_CA_FILE');
  return {
    get ca() {
      return read();
    },
  };
}

export const kafkaSettings = setting(
  {
    /** @setting [required unless embedded] `host:port`, with commas between several. */
    TIFFIN_KAFKA_BROKERS: z.string().regex(/^[^\s,/]+:\d+(,[^\s,/]+:\d+)*$/, 'expected host:port, separated by commas'),
    /** @setting Whether to connect with TLS. */
    TIFFIN_KAFKA_TLS: z.stringbool().default(false),
    /** @setting A CA's file, or a folder of `*.crt` files. It implies TLS, and is read for each connection. */
    TIFFIN_KAFKA_CA_FILE: z.string().optional(),
    /** @setting `plain`, `scram-sha-256` or `scram-sha-512`. */
    TIFFIN_KAFKA_SASL_MECHANISM: z.enum(['plain', 'scram-sha-256', 'scram-sha-512']).optional(),
    /** @setting For SASL. */
    TIFFIN_KAFKA_USERNAME: z.string().optional(),
    /** @setting For SASL. */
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
      ssl: ca ? trusting(ca) : values.TIFFIN_KAFKA_TLS,
      sasl: mechanism && ({ mechanism, username, password } as SASLOptions),
    };
  },
);

interface ClientOptions {
  onLog?: (entry: LogEntry) => void;
  /** How long a broker may be silent before its connection is replaced. Joining a group is allowed longer. */
  requestTimeout?: number;
}

export function kafkaClient(env: Env, clientId: string, options: ClientOptions = {}): Kafka {
  const { onLog = () => {}, requestTimeout = 10_000 } = options;
  const kafkajs = loadKafkajs();
  return new kafkajs.Kafka({
    ...kafkaSettings({ env }),
    clientId,
    socketFactory,
    connectionTimeout: 5000,
    requestTimeout,
    // Set in full, because kafkajs picks other values when NODE_ENV is "test".
    retry: { retries: 5, initialRetryTime: 100, maxRetryTime: 2000, factor: 0.2, multiplier: 2 },
    logLevel: kafkajs.logLevel.WARN,
    logCreator: () => onLog,
  });
}

export async function kafkaAdmin(env: Env): Promise<Admin> {
  const admin = kafkaClient(env, 'tiffin-admin', { requestTimeout: 30_000 }).admin();
  await admin.connect();
  return admin;
}

export const consumerGroup = (service: string): string => `tiffin.${service}`;
