// The services on a restored cluster, where no customer can reach them.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type ApiClient, localStack } from '@tiffin/client';
import { newSecrets, withServices, writeSecrets } from '@tiffin/data-folder';
import { checkSettings, type Component } from '@tiffin/kit';
import { statefulOf } from '@tiffin/launcher';
import { sandboxOf } from '@tiffin/marketplace';
import {
  layOut,
  type Plan,
  portsNeeded,
  serviceEnvironment,
  type Shape,
  startServices,
  startStandIns,
} from '@tiffin/stack';
import { localUrl, reservePorts, type Supervisor } from '@tiffin/system';
import type { SeriesFacts } from '../folder.ts';

/**
 * Always embedded: whatever the transport was, every message that matters is in an outbox. Tokens are signed in
 * `workspace`.
 */
export async function planStack(
  components: Component[],
  facts: SeriesFacts,
  dataFolder: string,
  workspace: string,
): Promise<Plan> {
  const shape: Shape = { services: components.map(({ name }) => name), transport: 'embedded', replicas: 1 };
  const secrets = withServices({ ...newSecrets(), ...facts.secrets }, shape.services);
  writeSecrets(workspace, secrets);
  const { first } = await reservePorts(dataFolder, portsNeeded(shape));
  const given = Object.entries(process.env).filter(([, value]) => value);
  const plan = {
    ...layOut(shape, first, 0),
    dataFolder,
    secrets,
    stateful: statefulOf(components),
    userEnv: { ...facts.settings, ...Object.fromEntries(given) },
  };
  return facts.processor === 'sandbox' ? { ...plan, standIns: sandboxOf(plan) } : plan;
}

/** A start that was refused may have left an empty journal. */
export function hasSandboxData(dataFolder: string): boolean {
  const folder = join(dataFolder, 'sandbox');
  return existsSync(folder) && readdirSync(folder).some((name) => statSync(join(folder, name)).size > 0);
}

export function checkStack(components: Component[], plan: Plan): void {
  for (const process of plan.processes) checkSettings(components, serviceEnvironment(plan, process));
}

export async function startStack(supervisor: Supervisor, plan: Plan, workspace: string): Promise<ApiClient> {
  await startStandIns(supervisor, plan);
  await startServices(supervisor, plan);
  return localStack(localUrl(plan.ports.public), workspace).as('operator', 'tiffin-restore');
}
