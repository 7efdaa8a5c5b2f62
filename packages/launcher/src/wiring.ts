import { hash } from 'node:crypto';
import { type Env, ownSetting, portSchema, StartRefused } from '@tiffin/kit';
import { localUrl } from '@tiffin/system';
import { GATEWAY } from './components.ts';

export interface Placement {
  /** What this process runs. */
  here: string[];
  /** Every installed service that has a database. */
  stateful: string[];
}

const namesIn = (list = ''): string[] => list.split(',').flatMap((pair) => pair.trim().match(/^(.+?)=/)?.[1] ?? []);

/** Where this machine reaches a server that listens on `host`. */
export function urlOf(host: string | undefined, port: number): string {
  if (!host || ['0.0.0.0', '::'].includes(host)) return localUrl(port);
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The settings by which the services of one process reach and trust each other, added to those given. */
export function ownWiring({ here, stateful }: Placement, env: Env): Env {
  const own = here.filter((name) => stateful.includes(name));
  const port = portSchema.safeParse(env.TIFFIN_PORT).data;
  const url = port && urlOf(env.TIFFIN_HOST, port);
  const urls = own.flatMap((name) => (url && !namesIn(env.TIFFIN_SERVICE_URLS).includes(name) ? `${name}=${url}` : []));
  const callers = own.flatMap((name) => {
    const token = env[ownSetting(name, 'INTERNAL_TOKEN')];
    return token ? `${name}=${hash('sha256', token)}` : [];
  });
  return {
    TIFFIN_SERVICE_URLS: [env.TIFFIN_SERVICE_URLS || [], urls].flat().join(','),
    TIFFIN_INTERNAL_CALLERS: [env.TIFFIN_INTERNAL_CALLERS || [], callers].flat().join(','),
  };
}

/** Refuses a process that would look ready, but could not reach, answer or deliver to a service elsewhere. Gives warnings. */
export function checkWiring({ here, stateful }: Placement, env: Env): string[] {
  const elsewhere = stateful.filter((name) => !here.includes(name));
  const runsService = elsewhere.length < stateful.length;
  if (runsService && elsewhere.length > 0 && env.TIFFIN_TRANSPORT === 'embedded') {
    throw new StartRefused(
      `TIFFIN_TRANSPORT is embedded, so messages reach only this process. It must also run ${elsewhere.join(', ')}`,
    );
  }
  // An image may hold the gateway alone.
  if (here.includes(GATEWAY) && !runsService && namesIn(env.TIFFIN_SERVICE_URLS).length === 0)
    throw new StartRefused('TIFFIN_SERVICE_URLS is required');
  const faults = ['TIFFIN_SERVICE_URLS', ...(runsService ? ['TIFFIN_INTERNAL_CALLERS'] : [])].flatMap((setting) => {
    const missing = elsewhere.filter((name) => !namesIn(env[setting]).includes(name));
    return missing.length > 0 ? `${setting} must name each service that runs elsewhere: ${missing.join(', ')}` : [];
  });
  // An upgrade takes the gateway first, before a service that is new in its image has been deployed.
  if (faults.length > 0 && runsService) throw new StartRefused(faults.join('\n'));
  return faults;
}
