import { createHash } from 'node:crypto';
import { type RunSecrets, type Secrets, type ServiceSecrets, tokenSettings } from '@tiffin/data-folder';
import { ownSetting } from '@tiffin/kit';
import { GATEWAY } from '@tiffin/launcher';
import { ADMIN_USER } from '@tiffin/local-servers';
import { localUrl, LOOPBACK, type Part } from '@tiffin/system';
import type { Layout, ServiceProcess } from './layout.ts';

/** All that is decided before anything starts. Each part's environment follows from it. */
export interface Plan extends Layout {
  dataFolder: string;
  secrets: Secrets;
  /** The services that have a database. */
  stateful: string[];
  userEnv: NodeJS.ProcessEnv;
  standIns?: StandIns;
}

/** What plays an app's outside systems, such as its card processor. */
export interface StandIns {
  /** Started before the services. */
  parts: Part[];
  /** The settings of the process that runs these services. */
  settingsOf(services: string[]): NodeJS.ProcessEnv;
  /** Called once every setting has been checked, before anything starts. */
  onStart?(): void;
  /** Headings and texts, for when the stack is ready. */
  welcome?: [string, string][];
  /** For stack.json. */
  stripeKey?: string;
}

/** Settings that describe servers and credentials which the local stack provides itself. */
const STACK_OWNED =
  /^TIFFIN_(TRANSPORT|HOST|PORT|PUBLIC_(HOST|PORT)|LISTEN|DRAIN_TIME|SERVICE_URLS|INTERNAL_CALLERS|(.*_)?DATABASE_(URL|ADMIN_.*)|KAFKA_(BROKERS|TLS|CA_FILE|SASL_MECHANISM|USERNAME|PASSWORD)|CONNECT_.*|LEASE_.*|JWT_.*|JWKS.*|OIDC_.*|LOCAL_.*|SANDBOX_URL|.*_(DATABASE_PASSWORD|CDC_PASSWORD|INTERNAL_TOKEN))$/;

type ServiceSecret = 'DATABASE_PASSWORD' | 'CDC_PASSWORD' | 'INTERNAL_TOKEN';

const SECRET_FIELDS: Record<ServiceSecret, keyof ServiceSecrets> = {
  DATABASE_PASSWORD: 'databasePassword',
  CDC_PASSWORD: 'cdcPassword',
  INTERNAL_TOKEN: 'internalToken',
};

export function ignoredSettings(userEnv: NodeJS.ProcessEnv): string[] {
  return Object.keys(userEnv).filter((name) => STACK_OWNED.test(name));
}

function passedThrough(userEnv: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const passes = (name: string): boolean =>
    /^(TIFFIN|OTEL)_/.test(name) && name !== 'TIFFIN_TOKEN' && !STACK_OWNED.test(name);
  return Object.fromEntries(Object.entries(userEnv).filter(([name, value]) => value && passes(name)));
}

/** The part of a plan that provisioning needs, which a running stack's files also tell. */
export type Servers = Pick<Plan, 'transport' | 'secrets' | 'stateful' | 'userEnv'> & {
  ports: Pick<Plan['ports'], 'postgres' | 'kafka' | 'connect'>;
};

export function secretsOf(
  { secrets }: { secrets: RunSecrets },
  services: string[],
  secret: ServiceSecret,
): NodeJS.ProcessEnv {
  return Object.fromEntries(
    services.map((service) => [ownSetting(service, secret), secrets.services[service]?.[SECRET_FIELDS[secret]]]),
  );
}

function sharedSettings({ transport, ports, userEnv }: Servers): NodeJS.ProcessEnv {
  return {
    ...passedThrough(userEnv),
    TIFFIN_TRANSPORT: transport,
    TIFFIN_DATABASE_URL: `postgres://${LOOPBACK}:${ports.postgres}`,
    ...(transport !== 'embedded' && { TIFFIN_KAFKA_BROKERS: `${LOOPBACK}:${ports.kafka}` }),
  };
}

function serviceUrls({ processes, stateful }: Plan): string {
  return processes
    .flatMap(({ services, port }) =>
      services.filter((service) => stateful.includes(service)).map((service) => `${service}=${localUrl(port)}`),
    )
    .join(',');
}

function internalCallers({ secrets }: Plan): string {
  return Object.entries(secrets.services)
    .map(([service, { internalToken }]) => `${service}=${createHash('sha256').update(internalToken).digest('hex')}`)
    .join(',');
}

/** A process gets the passwords and tokens of the services that it runs, and no others. */
export function serviceEnvironment(plan: Plan, { services, port }: ServiceProcess): NodeJS.ProcessEnv {
  const stateful = services.filter((service) => plan.stateful.includes(service));
  return {
    ...sharedSettings(plan),
    TIFFIN_HOST: LOOPBACK,
    TIFFIN_PORT: String(port),
    ...(services.includes(GATEWAY) && {
      TIFFIN_PUBLIC_PORT: String(plan.ports.public),
      // There is no other gateway to take connections over.
      TIFFIN_DRAIN_TIME: '1ms',
    }),
    TIFFIN_SERVICE_URLS: serviceUrls(plan),
    TIFFIN_INTERNAL_CALLERS: internalCallers(plan),
    ...secretsOf(plan, stateful, 'DATABASE_PASSWORD'),
    ...secretsOf(plan, services, 'INTERNAL_TOKEN'),
    ...tokenSettings(plan.secrets),
    ...plan.standIns?.settingsOf(services),
  };
}

export function monitorEnvironment(plan: Plan): NodeJS.ProcessEnv {
  return {
    ...sharedSettings(plan),
    TIFFIN_HOST: LOOPBACK,
    TIFFIN_PORT: String(plan.monitorPort),
    TIFFIN_SERVICE_URLS: serviceUrls(plan),
    TIFFIN_CONNECT_URL: localUrl(plan.ports.connect),
    TIFFIN_MONITOR_DATABASE_PASSWORD: plan.secrets.monitorPassword,
  };
}

export function connectorPasswords(plan: Servers): NodeJS.ProcessEnv {
  return secretsOf(plan, plan.stateful, 'CDC_PASSWORD');
}

export function provisionEnvironment(plan: Servers): NodeJS.ProcessEnv {
  return {
    ...sharedSettings(plan),
    TIFFIN_DATABASE_ADMIN_USER: ADMIN_USER,
    TIFFIN_DATABASE_ADMIN_PASSWORD: plan.secrets.postgresPassword,
    TIFFIN_CONNECT_URL: localUrl(plan.ports.connect),
    TIFFIN_MONITOR_DATABASE_PASSWORD: plan.secrets.monitorPassword,
    ...secretsOf(plan, plan.stateful, 'DATABASE_PASSWORD'),
    ...connectorPasswords(plan),
  };
}
