import { hostname } from 'node:os';
import { databaseConfig, duration, type Env, readSettings, setting } from '@tiffin/kit';
import { adminDatabaseOf, type DatabaseServer, databaseServers, MONITOR_LOGIN } from '@tiffin/provision';
import type pg from 'pg';
import { z } from 'zod';

export interface LeaseSettings {
  name: string;
  namespace: string | undefined;
  identity: string;
  durationMs: number;
}

export interface WatchedServer extends DatabaseServer {
  login: pg.ClientConfig;
}

export interface CdcServers {
  servers: WatchedServer[];
  connectUrl: string;
}

/** Undefined where the services publish for themselves: the monitor then needs only Kafka. */
export function cdcServers(services: string[], env: Env): CdcServers | undefined {
  if (env.TIFFIN_TRANSPORT === 'relay') return undefined;
  const values = readSettings(
    {
      TIFFIN_MONITOR_DATABASE_PASSWORD: z.string(),
      TIFFIN_CONNECT_URL: z.url({ protocol: /^https?$/ }),
    },
    env,
  );
  return {
    servers: databaseServers(services, env).map((server) => ({
      ...server,
      login: databaseConfig(server.url, {
        user: MONITOR_LOGIN,
        password: values.TIFFIN_MONITOR_DATABASE_PASSWORD,
        database: adminDatabaseOf(server, env),
      }),
    })),
    connectUrl: values.TIFFIN_CONNECT_URL,
  };
}

export const monitorSettings = setting(
  {
    /** @setting How often the monitor asks each server. */
    TIFFIN_MONITOR_INTERVAL: duration('5s').refine((ms) => ms >= 100 && ms <= 3_600_000, 'must be from 100ms to 1h'),
    /** @setting The Lease to compete for. Without one, the monitor always leads. */
    TIFFIN_LEASE_NAME: z.string().optional(),
    /** @setting [the Pod's] The Lease's namespace. */
    TIFFIN_LEASE_NAMESPACE: z.string().optional(),
    /** @setting How long a standby waits for a silent leader. */
    TIFFIN_LEASE_DURATION: duration('15s').refine((ms) => ms >= 1000 && ms <= 3_600_000, 'must be from 1s to 1h'),
    /** @setting [host and process ID] Its name as the Lease's holder. No two monitors may share one. */
    TIFFIN_POD_NAME: z.string().default(`${hostname()}-${process.pid}`),
  },
  (values) => ({
    intervalMs: values.TIFFIN_MONITOR_INTERVAL,
    lease: values.TIFFIN_LEASE_NAME
      ? ({
          name: values.TIFFIN_LEASE_NAME,
          namespace: values.TIFFIN_LEASE_NAMESPACE,
          identity: values.TIFFIN_POD_NAME,
          durationMs: values.TIFFIN_LEASE_DURATION,
        } satisfies LeaseSettings)
      : undefined,
  }),
);
