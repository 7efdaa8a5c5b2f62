import { type RunSecrets, withServices } from '@tiffin/data-folder';
import { checkAll, checkSettings, type Component, type Env, readSettings, StartRefused } from '@tiffin/kit';
import { ownWiring, statefulOf } from '@tiffin/launcher';
import { LOOPBACK } from '@tiffin/system';
import { z } from 'zod';
import { secretsOf } from '../plan/environment.ts';
import { parseAddress, publicAddress } from './address.ts';
import { adminSettings } from './admin-login.ts';

/** What `run` decides itself. The rest of the user's settings reach the services. */
const OWNED =
  /^TIFFIN_(TRANSPORT|HOST|PUBLIC_(HOST|PORT)|SERVICE_URLS|INTERNAL_CALLERS|LOCAL_.*|.*_(DATABASE_PASSWORD|INTERNAL_TOKEN))$/;

/** Whoever can change the issuer's answers on their way can sign in as an operator. */
function isSafeIssuer(text: string): boolean {
  const url = URL.parse(text);
  if (url?.protocol === 'http:') return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  return url?.protocol === 'https:';
}

/** The settings that `run` asks for besides TIFFIN_DATABASE_URL. The services check what their values mean. */
const SETTINGS = {
  TIFFIN_JWT_ISSUER: z.string().refine(isSafeIssuer, "expected the provider's https URL"),
  TIFFIN_OIDC_CLIENT_ID: z.string(),
  TIFFIN_STRIPE_KEY: z.string().regex(/^[sr]k_/, 'expected a secret key, which begins with sk_ or rk_'),
  TIFFIN_STRIPE_WEBHOOK_SECRET: z.string().regex(/^whsec_\S+$/, 'expected a signing secret, which begins with whsec_'),
  TIFFIN_CURRENCY: z.string(),
  TIFFIN_TIME_ZONE: z.string(),
  /** @setting [`127.0.0.1:8080`] The public address of `tiffin run`. */
  TIFFIN_LISTEN: z.string().refine(parseAddress, 'expected a host and a port, such as 127.0.0.1:8080').optional(),
};

/** The settings of the one process that runs every service. */
export function runEnvironment(components: Component[], userEnv: Env, secrets: RunSecrets, internalPort: number): Env {
  const here = components.map(({ name }) => name);
  const stateful = statefulOf(components);
  const address = publicAddress(userEnv);
  const kept = Object.entries(userEnv).filter(([name]) => !OWNED.test(name));
  const env = {
    ...Object.fromEntries(kept),
    ...secretsOf({ secrets }, stateful, 'DATABASE_PASSWORD'),
    ...secretsOf({ secrets }, here, 'INTERNAL_TOKEN'),
    TIFFIN_JWT_AUDIENCE: userEnv.TIFFIN_JWT_AUDIENCE || 'tiffin',
    TIFFIN_TRANSPORT: 'embedded',
    TIFFIN_HOST: LOOPBACK,
    TIFFIN_PORT: userEnv.TIFFIN_PORT || String(internalPort),
    TIFFIN_PUBLIC_HOST: address.host,
    TIFFIN_PUBLIC_PORT: String(address.port),
  };
  return { ...env, ...ownWiring({ here, stateful }, env) };
}

function refuseOwned(userEnv: Env): void {
  const names = Object.keys(userEnv).filter((name) => userEnv[name] && OWNED.test(name));
  if (names.length > 0)
    throw new StartRefused(names.map((name) => `${name} must be unset: tiffin run sets it`).join('\n'));
}

/** Names every missing or bad setting at once. It stores nothing, so the secrets and the port are placeholders. */
export function checkRunSettings(components: Component[], userEnv: Env): void {
  const names = components.map(({ name }) => name);
  checkAll([
    () => adminSettings(userEnv),
    () => readSettings(SETTINGS, userEnv),
    () => refuseOwned(userEnv),
    () => checkSettings(components, runEnvironment(components, userEnv, withServices({ services: {} }, names), 1)),
  ]);
}
