import { hostname } from 'node:os';
import { databaseConfig, duration, setting } from '@tiffin/kit';
import { z } from 'zod';
import { MONITOR_LOGIN } from '../provision/monitor-login.ts';

export interface LeaseSettings {
  name: string;
  /** Default: the pod's, or that of the kubeconfig's context. */
  namespace: string | undefined;
  identity: string;
  durationMs: number;
}

export const monitorSettings = setting(
  {
    TIFFIN_DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/ }),
    TIFFIN_DATABASE_ADMIN_DATABASE: z.string().default('postgres'),
    TIFFIN_MONITOR_DATABASE_PASSWORD: z.string(),
    TIFFIN_CONNECT_URL: z.url({ protocol: /^https?$/ }),
    TIFFIN_MONITOR_INTERVAL: duration('5s').refine((ms) => ms >= 100 && ms <= 3_600_000, 'must be from 100ms to 1h'),
    TIFFIN_LEASE_NAME: z.string().optional(),
    TIFFIN_LEASE_NAMESPACE: z.string().optional(),
    TIFFIN_LEASE_DURATION: duration('15s').refine((ms) => ms >= 1000 && ms <= 3_600_000, 'must be from 1s to 1h'),
    TIFFIN_POD_NAME: z.string().default(`${hostname()}-${process.pid}`),
  },
  (values) => ({
    database: databaseConfig(values.TIFFIN_DATABASE_URL, {
      user: MONITOR_LOGIN,
      password: values.TIFFIN_MONITOR_DATABASE_PASSWORD,
      database: values.TIFFIN_DATABASE_ADMIN_DATABASE,
    }),
    connectUrl: values.TIFFIN_CONNECT_URL,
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
