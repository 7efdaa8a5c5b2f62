import type { Component } from '@tiffin/kit';
import { withClient } from '../postgres/connection.ts';
import { provisionConnectors } from './connectors.ts';
import { provisionDatabases } from './databases.ts';
import { provisionMonitorLogin } from './monitor-login.ts';
import { provisionPublications } from './publications.ts';
import { readProvisionSettings } from './settings.ts';
import { dropUnusedSlots } from './slots.ts';
import { provisionTopics } from './topics.ts';

export type Step = 'databases' | 'topics' | 'connectors';

export interface ProvisionOptions {
  signal?: AbortSignal;
  /** Each step waits for this, which lets `up` provision one server while the next is still starting. */
  before?: (step: Step) => Promise<void> | void;
}

/** Makes the servers named in `env` fit the components. Running it again, or twice at once, changes nothing. */
export async function provision(
  components: Component[],
  env: NodeJS.ProcessEnv,
  { signal, before }: ProvisionOptions = {},
): Promise<void> {
  const settings = readProvisionSettings(components, env);
  const { cdc } = settings;
  await before?.('databases');
  await withClient(settings.admin, async (admin) => {
    // Released with the connection, however this run ends.
    await admin.query(`SELECT pg_advisory_lock(hashtextextended('tiffin provision', 0))`);
    await provisionDatabases(admin, settings);
    if (!cdc) {
      const slots = settings.databases.map(({ name }) => name);
      return dropUnusedSlots(admin, slots);
    }
    await provisionPublications(admin, settings.databaseUrl, cdc.databases);
    if (cdc.monitorPassword) await provisionMonitorLogin(admin, settings.databaseUrl, cdc.monitorPassword);
    await before?.('topics');
    await provisionTopics(components, cdc, env, signal);
    await before?.('connectors');
    await provisionConnectors(admin, cdc, signal);
  });
}
