import { z } from 'zod';
import { CallWorker, callConcurrency, unclaimedCallsGauge, unknownCallsGauge } from '../background/call-worker.ts';
import { findDue } from '../background/find-due.ts';
import { heldCallsGauge } from '../background/held-calls.ts';
import type { Job } from '../background/job.ts';
import { startLoop, type Loop, type Pass } from '../background/loop.ts';
import type { OutsideCall } from '../background/outside-call.ts';
import { prune, retention } from '../background/prune.ts';
import { repairTimes } from '../background/repair-times.ts';
import { failingTimersGauge, fireDueTimers, type Timer } from '../background/timers.ts';
import { fillNewCopies, rebuildJob } from '../copies/rebuild.ts';
import type { Copy } from '../copies/snapshot.ts';
import { createPool, serviceDatabaseConfig } from '../database/connection.ts';
import { newReplicaName } from '../database/replicas.ts';
import { Database } from '../core/database.ts';
import { internalCallers } from '../http/access.ts';
import type { ApiKeys } from '../http/api-keys.ts';
import { Peers, internalToken, lookupFailures, serviceUrls } from '../core/peers.ts';
import { rateLimit } from '../http/rate-limit.ts';
import type { Route } from '../http/route.ts';
import { tokenVerifier } from '../http/tokens.ts';
import { topicName } from '../declare/messages.ts';
import { createInbox } from '../messages/inbox.ts';
import { parkedGauge, retryPolicy } from '../messages/parking.ts';
import { retryParked, reviveUnreadable } from '../messages/retry-parked.ts';
import type { Receiver } from '../messages/subscription.ts';
import type { ProblemCheck } from '../operations/problems.ts';
import type { Metric } from '../core/metrics.ts';
import type { SagaDefinition } from '../sagas/definition.ts';
import { checkSagasInFlight } from '../sagas/deploys.ts';
import { replyReceiver, sagaTimer, stepTimeout } from '../sagas/orchestrator.ts';
import type { CommandServer } from '../sagas/participant.ts';
import { registerSagas } from '../sagas/registry.ts';
import { oldestSagaGauge, zeroSagaCounters } from '../sagas/saga-metrics.ts';
import type { Service } from '../core/service.ts';
import type { SharedTable } from '../core/shared-table.ts';
import { setting, type Setting } from '../settings.ts';
import type { Branch } from '../two-phase/branch.ts';
import { closeLonePool } from '../two-phase/prepared-transactions.ts';
import { oldestPreparedGauge, recoveryOf, warnIfCannotPrepare } from '../two-phase/recovery.ts';
import { checkAll } from './check-all.ts';
import type { Component, Host, Running } from './component.ts';
import { checkPinned, migrateWhenReachable, whenAvailable } from './prepare-database.ts';
import { routerFor } from './service-router.ts';

export interface ServiceDefinition {
  readonly name: string;
  readonly migrations: URL;
  /** Checked at start. */
  readonly settings?: readonly Setting<unknown>[];
  /** Settings that give stored data its meaning, by name. A start with another value than the first is refused. */
  readonly pinned?: Readonly<Record<string, Setting<string>>>;
  readonly sharedTables?: readonly SharedTable[];
  readonly routes?: readonly Route[];
  /** Without it, the routes take only the identity provider's tokens. */
  readonly apiKeys?: ApiKeys;
  readonly subscriptions?: readonly Receiver[];
  /** What it keeps of other services' data. */
  readonly copies?: readonly Copy[];
  readonly commands?: CommandServer;
  readonly sagas?: readonly SagaDefinition[];
  /** Whether a customer waits for its messages, so that they are not gathered into batches on their way. Default: if it runs or serves a saga. */
  readonly isUrgent?: boolean;
  /** Its shares of two-phase commits. */
  readonly branches?: readonly Branch[];
  readonly timers?: readonly Timer[];
  readonly calls?: readonly OutsideCall[];
  readonly jobs?: readonly Job[];
  readonly metrics?: readonly Metric[];
  /** What makes `tiffin status` call it unhealthy, beside what the kit sees. */
  readonly problems?: readonly ProblemCheck[];
}

const poolSize = setting(
  {
    /** @setting Connections for each service and replica, at least 5. */
    TIFFIN_DATABASE_POOL_SIZE: z.coerce.number().int().min(5).default(10),
  },
  (values) => values.TIFFIN_DATABASE_POOL_SIZE,
);

const KIT_SETTINGS = [
  poolSize,
  serviceUrls,
  tokenVerifier,
  internalCallers,
  rateLimit,
  retryPolicy,
  retention,
  stepTimeout,
  callConcurrency,
];
const KIT_METRICS = [
  lookupFailures,
  parkedGauge,
  failingTimersGauge,
  unknownCallsGauge,
  heldCallsGauge,
  unclaimedCallsGauge,
  oldestSagaGauge,
];
/** For the loops that `findDue` wakes, which have no need of a poll of their own. */
const POLL_MS = 60_000;

const isUrgent = ({ commands, sagas = [], ...definition }: ServiceDefinition): boolean =>
  definition.isUrgent ?? (commands !== undefined || sagas.length > 0);

function receiversOf({ name, subscriptions = [], commands, sagas }: ServiceDefinition): Map<string, Receiver> {
  const all = [...subscriptions, ...(commands ? [commands] : []), ...(sagas ? [replyReceiver(name)] : [])];
  const receivers = new Map(all.map((receiver) => [receiver.topic, receiver]));
  if (receivers.size < all.length) throw new Error(`${name} subscribes to a topic twice`);
  return receivers;
}

async function start(definition: ServiceDefinition, { env, log, transport }: Host): Promise<Running> {
  const { name, commands, sagas = [], branches = [], copies = [] } = definition;
  const calls = [...(definition.calls ?? []), ...branches.flatMap((branch) => branch.calls)];
  const jobs = [
    ...(definition.jobs ?? []),
    ...branches.map(recoveryOf),
    ...(copies.length > 0 ? [rebuildJob(copies)] : []),
  ];
  const metrics = [...(definition.metrics ?? []), ...(branches.length > 0 ? [oldestPreparedGauge] : [])];
  const config = serviceDatabaseConfig(name, env);
  const db: Database = new Database(
    createPool({ ...config, application_name: newReplicaName() }, poolSize({ env })),
    () => service,
  );
  const loops = new Map<string, Loop>();
  const wake: Service['wake'] = (loop, at) => loops.get(loop)?.wake(at);
  const sharedTables = (definition.sharedTables ?? []).map((table) => table.name);
  const service: Service = { name, env, log, db, sharedTables, wake, peers: new Peers({ name, env, log }) };
  registerSagas(service, { sagas, commands });

  try {
    await migrateWhenReachable(service, definition.migrations, config);
    await whenAvailable(service, async () => {
      await checkPinned(service, definition.pinned ?? {});
      await checkSagasInFlight(service, sagas);
      await warnIfCannotPrepare(service, branches);
      await reviveUnreadable(service);
      await fillNewCopies(service, copies);
    });
  } catch (error) {
    await db.close();
    throw error;
  }
  zeroSagaCounters(service);

  const receivers = receiversOf(definition);
  const timers = [...(definition.timers ?? []), ...(sagas.length > 0 ? [sagaTimer] : [])];
  const worker = new CallWorker(service, calls);
  const link = transport.link(createInbox(service, receivers), isUrgent(definition));
  const run = (loop: string, everyMs: number, pass: Pass): unknown =>
    loops.set(loop, startLoop(loop, log, everyMs, pass));
  loops.set('relay', { wake: () => link.outboxChanged(), isBusy: () => false, stop: () => link.stop() });
  run('parked', POLL_MS, () => retryParked(service, receivers));
  if (timers.length > 0) run('timers', POLL_MS, () => fireDueTimers(service, timers));
  if (calls.length > 0) run('calls', POLL_MS, () => worker.startDue());
  for (const job of [findDue, repairTimes(timers), prune, ...jobs])
    run(job.name, job.everyMs, (stopping) => job.run(service, stopping));

  return {
    router: routerFor(service, { ...definition, calls }),
    checkReady: () => db.one`select 1`,
    checkMessages: () => link.check(),
    isBusy: () => [...loops.values()].some((loop) => loop.isBusy()) || worker.isBusy,
    async refreshMetrics() {
      await Promise.all([...KIT_METRICS, ...metrics].map((metric) => metric.refresh(service)));
    },
    async stop() {
      await Promise.all([...loops.values()].map((loop) => loop.stop()));
      await worker.drain();
      await Promise.all([db.close(), closeLonePool(service)]);
    },
  };
}

/** A service with a database of its own. The kit runs whatever it lists. */
export function defineService(definition: ServiceDefinition): Component & { readonly definition: ServiceDefinition } {
  const { name, migrations, settings = [], pinned = {} } = definition;
  const receivers = [...receiversOf(definition).values()];
  const reads = receivers.map(({ topic }) => topic);
  return {
    name,
    migrations,
    definition,
    receivers,
    reads,
    owns: [topicName(name, 'events'), ...reads.filter((topic) => topic.startsWith(`tiffin.${name}.`))],
    isUrgent: isUrgent(definition),
    checkSettings(env) {
      checkAll([
        () => serviceDatabaseConfig(name, env),
        () => internalToken(name, env),
        ...[...KIT_SETTINGS, ...settings, ...Object.values(pinned)].map((read) => () => read({ env })),
      ]);
    },
    start: (host) => start(definition, host),
  };
}
