import { DEFAULT_DATA_FOLDER } from '@tiffin/data-folder';
import { ownSetting } from '@tiffin/kit';
import { loadComponents, statefulOf } from '@tiffin/launcher';
import { provision } from '@tiffin/provision';
import { provisionEnvironment } from '../plan/environment.ts';
import { runningServers } from './running-servers.ts';

export async function resend({ data }: { data?: string }): Promise<void> {
  const components = await loadComponents();
  const stateful = statefulOf(components);
  const urls = ['TIFFIN_DATABASE_URL', ...stateful.map((name) => ownSetting(name, 'DATABASE_URL'))];
  const isLocal = data !== undefined || !urls.some((name) => process.env[name]);
  const env = isLocal ? provisionEnvironment(runningServers(data ?? DEFAULT_DATA_FOLDER, stateful)) : process.env;
  await provision(components, env, { resend: true });
  console.log('Every outbox is being sent again. `tiffin status` shows the lag.');
}
