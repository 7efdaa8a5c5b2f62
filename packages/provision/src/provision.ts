import { type Component, withClient } from '@tiffin/kit';
import { provisionConnectors, stopExistingConnectors } from './connectors.ts';
import { indexUnrelayed, provisionDatabases, refuseEmptyCopies } from './databases.ts';
import { type Connected, whileLocked } from './lock.ts';
import { letMonitorDropSlots, provisionMonitorLogin } from './monitor-login.ts';
import { provisionPublications } from './publications.ts';
import { markResend, relayAgain, rewindStoppedReaders } from './resend.ts';
import { type ProvisionSettings, readProvisionSettings, type ServerSettings, type TopicSettings } from './settings.ts';
import { dropUnusedSlots, hasAnySlot } from './slots.ts';
import { letMonitorFollowStandbys } from './standbys.ts';
import { lacksTopics, provisionTopics } from './topics.ts';
import { forConnect, forKafka, forPostgres, retryUpTo } from './waiting.ts';

export type Step = 'databases' | 'topics' | 'connectors';

interface ProvisionOptions {
  signal?: AbortSignal;
  /** Also sends every retained outbox row again. */
  resend?: boolean;
  /** Each step waits for this, which lets `up` provision one server while the next is still starting. */
  before?: (step: Step) => Promise<void> | void;
}

const slotsOn = ({ databases }: ServerSettings): string[] => databases.map(({ name }) => name);

async function provisionServer(server: Connected<ServerSettings>, settings: ProvisionSettings): Promise<void> {
  const { client: admin, url } = server;
  const { cdc, components, servers } = settings;
  await provisionDatabases(server, components);
  if (!cdc) return dropUnusedSlots(admin, slotsOn(server));
  await provisionPublications(admin, url, server.captured);
  if (!cdc.monitorPassword) return;
  await provisionMonitorLogin(admin, url, cdc.monitorPassword);
  await letMonitorDropSlots(admin, servers.flatMap(slotsOn));
  await letMonitorFollowStandbys(admin);
}

/** Makes the servers named in `env` fit the components. Running it again, or twice at once, changes nothing. */
export async function provision(
  components: Component[],
  env: NodeJS.ProcessEnv,
  { signal, before, resend = false }: ProvisionOptions = {},
): Promise<void> {
  const settings = readProvisionSettings(components, env);
  const { cdc, topics } = settings;
  if (resend && !topics)
    throw new Error('The embedded transport keeps no message once it is delivered, so there is nothing to resend.');
  const databases = settings.servers.flatMap((server) => server.databases);
  const retrying = retryUpTo(settings.waitMs, signal);
  await before?.('databases');
  for (const { login } of settings.servers) await retrying(forPostgres(login), () => withClient(login, async () => {}));

  await whileLocked(settings.servers, async (servers) => {
    await refuseEmptyCopies(servers);
    for (const server of servers) await provisionServer(server, settings);
    if (!topics) return;
    if (!cdc) await indexUnrelayed(databases);

    await before?.('topics');
    // A missing topic may be a lost one. No sender may write to its successor before it has gone back to its oldest row.
    const again = resend || (await retrying(forKafka, () => lacksTopics(components, env)));
    async function prepareKafka(wanted: TopicSettings): Promise<void> {
      await retrying(forKafka, () => provisionTopics(settings, wanted, env, signal));
      if (resend) await rewindStoppedReaders(components, env);
      if (again) await markResend(components, env);
    }
    if (!cdc) return relayAgain(again ? databases : [], () => prepareKafka(topics));

    const haveSlots = await Promise.all(servers.map((server) => hasAnySlot(server.client, slotsOn(server))));
    const mustStopConnectors = resend || (again && haveSlots.includes(true));
    if (mustStopConnectors) {
      await before?.('connectors');
      await retrying(forConnect, () => stopExistingConnectors(servers.flatMap(slotsOn), cdc, signal));
    }
    await prepareKafka(topics);
    if (!mustStopConnectors) await before?.('connectors');
    await retrying(forConnect, () => provisionConnectors(servers, cdc, signal));
  });
}
