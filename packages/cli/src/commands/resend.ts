import { hasDatabase, loadComponents } from '../components.ts';
import { DEFAULT_DATA_FOLDER } from '../paths.ts';
import { provision } from '../provision/provision.ts';
import { provisionEnvironment } from '../stack/environment.ts';
import { runningServers } from '../stack/running-servers.ts';

export async function resend({ data }: { data?: string }): Promise<void> {
  const components = await loadComponents();
  const stateful = components.filter(hasDatabase).map(({ name }) => name);
  const isLocal = data !== undefined || !process.env.TIFFIN_DATABASE_URL;
  const env = isLocal ? provisionEnvironment(runningServers(data ?? DEFAULT_DATA_FOLDER, stateful)) : process.env;
  await provision(components, env, { resend: true });
  console.log('Every outbox is being sent again. `tiffin status` shows the lag, and `tiffin audit` the result.');
}
