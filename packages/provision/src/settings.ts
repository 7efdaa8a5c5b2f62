import {
  type Component,
  databaseConfig,
  databaseName,
  duration,
  type Env,
  ownSetting,
  postgresUrl,
  readSettings,
} from '@tiffin/kit';
import { statefulOf } from '@tiffin/launcher';
import type pg from 'pg';
import { z } from 'zod';
import { adminDatabaseOf, type DatabaseServer, databaseServers } from './servers.ts';

export interface ServiceDatabase {
  component: Component;
  /** Of the database, its owner's login, its publication, its slot and its connector. */
  name: string;
  password: string;
  owner: pg.ClientConfig;
}

export interface CapturedDatabase extends ServiceDatabase {
  connectorLogin: string;
  connectorPassword: string;
  /** What the connector's configuration holds in place of the password. */
  passwordReference: string;
  /** Its server as Kafka Connect reaches it. */
  urlForConnect: string;
}

export interface ServerSettings {
  url: string;
  /** The admin's. */
  login: pg.ClientConfig;
  databases: ServiceDatabase[];
  /** The same databases where Debezium does the sending, and otherwise none. */
  captured: CapturedDatabase[];
}

export interface CdcSettings {
  connectUrl: string;
  pollIntervalMs: number;
  passwordReference: string;
  /** Absent where no monitor runs. */
  monitorPassword: string | undefined;
}

export interface TopicSettings {
  partitions: number;
  replicas: number | undefined;
}

export interface ProvisionSettings {
  components: Component[];
  servers: ServerSettings[];
  /** How long to wait for a server that is not ready. */
  waitMs: number;
  /** Absent for the embedded transport. */
  topics?: TopicSettings;
  /** Only where Debezium does the sending. */
  cdc?: CdcSettings;
}

const text = z.string().min(1);

function readTexts(names: string[], env: Env, schema: z.ZodType<string> = text): string[] {
  const values = readSettings(Object.fromEntries(names.map((name) => [name, schema])), env);
  return names.map((name) => values[name] ?? '');
}

function readTopicSettings(env: Env): TopicSettings {
  const settings = readSettings(
    {
      TIFFIN_KAFKA_BROKERS: text,
      /** @setting Provisioning fails if an existing topic has another count. */
      TIFFIN_TOPIC_PARTITIONS: z.coerce.number().int().min(1).max(1000).default(12),
      /** @setting [the broker's] The replication factor of new topics. */
      TIFFIN_TOPIC_REPLICAS: z.coerce.number().int().min(1).max(100).optional(),
    },
    env,
  );
  return { partitions: settings.TIFFIN_TOPIC_PARTITIONS, replicas: settings.TIFFIN_TOPIC_REPLICAS };
}

function readCdcSettings(env: Env): CdcSettings {
  const settings = readSettings(
    {
      /** @setting [required with Debezium] Kafka Connect's REST API. A login in it is sent as Basic authorization. */
      TIFFIN_CONNECT_URL: z.url({ protocol: /^https?$/ }),
      /**
       * @setting What a connector holds in place of its password. Connect needs that config provider. `%SERVICE%` and
       * `%service%` stand for the name.
       */
      TIFFIN_CONNECT_PASSWORD_REFERENCE: z
        .string()
        .regex(/^\$\{\w+:.+\}$/, 'must be a config provider reference such as ${env:NAME}')
        .default('${env:TIFFIN_%SERVICE%_CDC_PASSWORD}'),
      /**
       * @setting A message waits for this up to twice, and Connect's idle CPU rises as it falls. A service that is not
       * urgent gets eight times as much.
       */
      TIFFIN_CDC_POLL_INTERVAL: duration('8ms'),
      /**
       * @setting Makes the login `tiffin_monitor`, which may only connect to the admin's database and drop Tiffin's
       * slots. With Debezium, the monitor requires it.
       */
      TIFFIN_MONITOR_DATABASE_PASSWORD: text.optional(),
    },
    env,
  );
  return {
    connectUrl: settings.TIFFIN_CONNECT_URL,
    pollIntervalMs: settings.TIFFIN_CDC_POLL_INTERVAL,
    passwordReference: settings.TIFFIN_CONNECT_PASSWORD_REFERENCE,
    monitorPassword: settings.TIFFIN_MONITOR_DATABASE_PASSWORD,
  };
}

/**
 * @setting TIFFIN_CONNECT_DATABASE_URL [TIFFIN_DATABASE_URL] The server as Connect reaches it.
 * @setting TIFFIN_<SERVICE>_CONNECT_DATABASE_URL [the service's database URL] The same, for a server of the
 * service's own.
 */
function urlForConnect({ url, isShared, settingName }: DatabaseServer, env: Env): string {
  const name = settingName('CONNECT_DATABASE_URL');
  const isOfAnotherServer = name === 'TIFFIN_CONNECT_DATABASE_URL' && !isShared;
  const [given = url] = isOfAnotherServer ? [] : readTexts([name], env, postgresUrl.default(url));
  return given;
}

function readDatabases({ url, services }: DatabaseServer, components: Component[], env: Env): ServiceDatabase[] {
  const here = components.filter(({ name }) => services.includes(name));
  const settings = here.map(({ name }) => ownSetting(name, 'DATABASE_PASSWORD'));
  const passwords = readTexts(settings, env);
  return here.map((component, index) => {
    const [name, password = ''] = [databaseName(component.name), passwords[index]];
    return { component, name, password, owner: databaseConfig(url, { user: name, password, database: name }) };
  });
}

/**
 * @setting TIFFIN_<SERVICE>_CDC_PASSWORD [required with Debezium] Of the connector's login, `tiffin_SERVICE_cdc`.
 */
function capture(server: DatabaseServer, databases: ServiceDatabase[], cdc: CdcSettings, env: Env): CapturedDatabase[] {
  const settings = databases.map(({ component }) => ownSetting(component.name, 'CDC_PASSWORD'));
  const passwords = readTexts(settings, env);
  return databases.map((database, index) => ({
    ...database,
    connectorLogin: `${database.name}_cdc`,
    connectorPassword: passwords[index] ?? '',
    passwordReference: cdc.passwordReference
      .replaceAll('%SERVICE%', database.component.name.toUpperCase().replaceAll('-', '_'))
      .replaceAll('%service%', database.component.name),
    urlForConnect: urlForConnect(server, env),
  }));
}

/**
 * @setting TIFFIN_DATABASE_ADMIN_USER [required] A login with `CREATEDB`, `CREATEROLE` and `REPLICATION`.
 * @setting TIFFIN_DATABASE_ADMIN_PASSWORD [required] Its password.
 * @setting TIFFIN_DATABASE_ADMIN_DATABASE [`postgres`] The database that it and the monitor connect to.
 * @setting TIFFIN_<SERVICE>_DATABASE_ADMIN_USER [the shared server's] For a server of the service's own. So are
 * `_PASSWORD` and `_DATABASE`.
 */
function readAdmin(server: DatabaseServer, env: Env): pg.ClientConfig {
  const names = ['DATABASE_ADMIN_USER', 'DATABASE_ADMIN_PASSWORD'].map(server.settingName);
  const [user = '', password = ''] = readTexts(names, env);
  return databaseConfig(server.url, { user, password, database: adminDatabaseOf(server, env) });
}

export function readProvisionSettings(components: Component[], env: Env): ProvisionSettings {
  const settings = readSettings(
    {
      // No default: provisioning for a transport without Debezium drops the replication slots.
      TIFFIN_TRANSPORT: z.enum(['embedded', 'kafka', 'relay']),
      /** @setting How long to wait for each server that is starting, and for Connect to have the passwords. */
      TIFFIN_PROVISION_WAIT: duration('1m'),
    },
    env,
  );
  const cdc = settings.TIFFIN_TRANSPORT === 'kafka' ? readCdcSettings(env) : undefined;
  const stateful = statefulOf(components);
  return {
    components,
    servers: databaseServers(stateful, env).map((server) => {
      const login = readAdmin(server, env);
      const databases = readDatabases(server, components, env);
      return { url: server.url, login, databases, captured: cdc ? capture(server, databases, cdc, env) : [] };
    }),
    waitMs: settings.TIFFIN_PROVISION_WAIT,
    topics: settings.TIFFIN_TRANSPORT === 'embedded' ? undefined : readTopicSettings(env),
    cdc,
  };
}
