import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readSecrets } from '@tiffin/data-folder';
import { ownSetting } from '@tiffin/kit';
import { reservePorts, waitUntil } from '@tiffin/system';
import { CHECKOUT, temporaryFolder, type UpProcess } from '../up-process.ts';
import { startProvider } from './provider.ts';

/** The services as they are deployed: outside `up`, and trusting an OIDC provider. They borrow `up`'s databases. */
export async function startDeployment(up: UpProcess, { hosted = false } = {}) {
  const ports = await reservePorts(temporaryFolder(), 4);
  const [url, internalUrl] = [0, 1].map((offset) => `http://127.0.0.1:${ports.first + offset}`);
  const { issuer, loginUrl, settings, stop: stopProvider } = await startProvider(ports.first + 2, url, hosted);
  const services = Object.entries(readSecrets(up.data).services);
  const names = services.map(([name]) => name);
  const secrets = services.flatMap(([name, { databasePassword, internalToken }]) => [
    [ownSetting(name, 'DATABASE_PASSWORD'), databasePassword],
    [ownSetting(name, 'INTERNAL_TOKEN'), internalToken],
  ]);
  const child = spawn(process.execPath, ['dist/packages/cli/src/main.js', 'serve', ...names], {
    cwd: CHECKOUT,
    stdio: ['ignore', 'ignore', 'inherit'],
    env: {
      ...Object.fromEntries(secrets),
      TIFFIN_TRANSPORT: 'embedded',
      TIFFIN_HOST: '127.0.0.1',
      TIFFIN_PUBLIC_PORT: ports.first,
      TIFFIN_PORT: ports.first + 1,
      TIFFIN_SERVICE_URLS: names.flatMap((name) => (name === 'gateway' ? [] : `${name}=${internalUrl}`)).join(','),
      TIFFIN_DATABASE_URL: up.part('postgres').url,
      TIFFIN_STRIPE_URL: up.part('sandbox').url,
      TIFFIN_STRIPE_KEY: up.stack.stripeKey,
      TIFFIN_JWT_ISSUER: issuer,
      TIFFIN_JWT_AUDIENCE: 'tiffin',
      TIFFIN_OIDC_CLIENT_ID: 'tiffin-web',
      TIFFIN_OIDC_SCOPE: 'openid api',
      ...settings,
    },
  });
  const exited = once(child, 'exit');

  async function stop(): Promise<void> {
    child.kill('SIGKILL');
    stopProvider();
    await Promise.all([exited, ports.release()]);
  }

  const isReady = async (): Promise<boolean> => (await fetch(`${internalUrl}/readyz`)).ok;
  await waitUntil('the services', isReady, { timeoutMs: 120_000 }).catch((error) =>
    stop().then(() => Promise.reject(error)),
  );
  return { url, issuer, loginUrl, stop };
}
