import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { waitUntil } from '@tiffin/system';
import type pg from 'pg';
import { ConnectApi, type TaskStatus } from './connect-api.ts';
import { connectorConfig, type ConnectorConfig } from './connector-config.ts';
import type { Connected } from './lock.ts';
import type { CdcSettings, ServerSettings } from './settings.ts';
import { dropSlot, hasFailoverSlots, slotState } from './slots.ts';
import { hasLostPosition, type Repair, startAfresh, stopConnectors } from './start-afresh.ts';

interface Servers extends Repair {
  admin: pg.Client;
}

const RESTARTS = 3;
/** A snapshot of a large outbox comes before streaming. */
const STREAMING_TIMEOUT_MS = 600_000;
/** Each poll costs CPU, so a connector that no customer waits for polls less often. */
const SLOWER_UNLESS_URGENT = 8;

function serversOf(admin: pg.Client, cdc: CdcSettings, signal?: AbortSignal): Servers {
  return { admin, connect: new ConnectApi(cdc.connectUrl), dropSlot: (name) => dropSlot(admin, name), signal };
}

/** A worker that has just started needs a moment to take its connectors. */
function assignedState({ connect, signal }: Servers, name: string): Promise<TaskStatus['state']> {
  const attempt = async (): Promise<TaskStatus['state'] | false> => {
    const state = (await connect.status(name))?.connector.state ?? 'UNASSIGNED';
    return state !== 'UNASSIGNED' && state;
  };
  return waitUntil(`a worker to take the connector ${name}`, attempt, { signal });
}

async function ensureConnector(servers: Servers, name: string, config: ConnectorConfig): Promise<void> {
  const { admin, connect } = servers;
  const existing = await connect.config(name);
  // An offset is a place in one server's WAL. From the same number on another, Debezium would pass over messages.
  const moved = existing && ['database.hostname', 'database.port'].some((key) => existing[key] !== config[key]);
  if (moved) await stopConnectors(servers, [name]);
  if (!existing) await connect.createStopped(name, config);
  else if (!isDeepStrictEqual({ ...existing }, config)) await connect.configure(name, config);

  // A new connector beside an old slot means that Kafka's data is gone, with what the slot had already sent.
  const state = await assignedState(servers, name);
  const slot = await slotState(admin, name);
  const hasPosition = existing && !moved && slot !== 'missing' && slot !== 'lost';
  if (!hasPosition || state === 'STOPPED') await startAfresh(servers, [name]);
  else if (state === 'PAUSED') await connect.resume(name);
}

/** A status can outlive the worker that wrote it, so only an active slot proves that the task runs. */
async function streamingOrFailure(
  { admin, connect }: Servers,
  name: string,
): Promise<'streaming' | TaskStatus | false> {
  const status = await connect.status(name);
  if (!status) return false;
  const failed = [status.connector, ...status.tasks].find(({ state }) => state === 'FAILED');
  if (failed) return failed;
  return status.tasks[0]?.state === 'RUNNING' && (await slotState(admin, name)) === 'streaming' && 'streaming';
}

async function waitForStreaming(servers: Servers, name: string): Promise<void> {
  const { connect, signal } = servers;
  for (let restarts = 0; ; restarts++) {
    const outcome = await waitUntil(`the connector ${name} to stream`, () => streamingOrFailure(servers, name), {
      signal,
      timeoutMs: STREAMING_TIMEOUT_MS,
      intervalMs: 200,
    });
    if (outcome === 'streaming') return;
    const causes = (outcome.trace ?? '').split('\n').filter((line) => /^\S/.test(line));
    if (restarts === RESTARTS) throw new Error([`The connector ${name} fails:`, ...causes].join('\n  '));
    // The first failure seen may be from before this run's repairs, so it gets a plain restart.
    if (restarts > 0 && hasLostPosition(outcome)) await startAfresh(servers, [name]);
    else await connect.restartFailed(name);
    await delay(1000, undefined, { signal });
  }
}

/** Stops those of the connectors that exist. The next provisioning starts each afresh. */
export async function stopExistingConnectors(names: string[], cdc: CdcSettings, signal?: AbortSignal): Promise<void> {
  const connect = new ConnectApi(cdc.connectUrl);
  const existing = await connect.statuses();
  await stopConnectors(
    { connect, signal },
    names.filter((name) => existing.has(name)),
  );
}

/** Returns once every database has a connector that is streaming from its slot. */
export async function provisionConnectors(
  databaseServers: Connected<ServerSettings>[],
  cdc: CdcSettings,
  signal?: AbortSignal,
): Promise<void> {
  const sources = databaseServers.flatMap(({ client, captured }) =>
    captured.map((database) => ({ database, servers: serversOf(client, cdc, signal) })),
  );
  // A new service's connector waits a minute or two for its password, and the others may have been stopped meanwhile.
  const existing = await new ConnectApi(cdc.connectUrl).statuses();
  sources.sort((a, b) => Number(existing.has(b.database.name)) - Number(existing.has(a.database.name)));
  for (const { database, servers } of sources) {
    const pollIntervalMs = cdc.pollIntervalMs * (database.component.isUrgent ? 1 : SLOWER_UNLESS_URGENT);
    const failoverSlot = await hasFailoverSlots(servers.admin);
    await ensureConnector(servers, database.name, connectorConfig(database, { failoverSlot, pollIntervalMs }));
  }
  for (const { database, servers } of sources) await waitForStreaming(servers, database.name);
}
