import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { readSecrets, waitUntil } from '@tiffin/cli';
import { ownSetting } from '@tiffin/kit';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { reservePorts } from '../../../packages/cli/src/processes/ports.ts';
import { CHECKOUT, temporaryFolder, type UpProcess } from '../up-process.ts';

const RESOURCE = 'urn:tiffin';

/** Each account's roles, and how many seconds its access tokens last. Only `renewing` gets a refresh token. */
const ACCOUNTS = {
  'two-roles': { roles: ['rider', 'customer', 'unrelated'], seconds: 3600 },
  'no-role': { roles: [], seconds: 3600 },
  brief: { roles: ['rider'], seconds: 2 },
  renewing: { roles: ['rider'], seconds: 61 },
};

/** The library's own pages load a font from the internet, so these stand in for them. */
async function startProvider(port: number, appUrl: string) {
  const issuer = `http://127.0.0.1:${port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const provider = new Provider(issuer, {
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['for-tests'] },
    clients: [
      {
        client_id: 'tiffin-web',
        token_endpoint_auth_method: 'none',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`${appUrl}/`],
        post_logout_redirect_uris: [`${appUrl}/`],
      },
    ],
    pkce: { required: () => true },
    clientBasedCORS: (_, origin) => origin === appUrl,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: (_, __, { accountId }) => accountId === 'renewing',
    extraTokenClaims: (_, { accountId }) => ({ realm_access: { roles: ACCOUNTS[accountId].roles } }),
    renderError: (context, answer) => void (context.body = answer),
    ttl: {
      AccessToken: (_, { accountId }) => ACCOUNTS[accountId].seconds,
      ...Object.fromEntries(['Grant', 'IdToken', 'Interaction', 'RefreshToken', 'Session'].map((it) => [it, 3600])),
    },
    features: {
      devInteractions: { enabled: false },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = `<html>${form}<button form="op.logoutForm" name="logout" value="yes">Leave</button></html>`;
        },
      },
      resourceIndicators: {
        defaultResource: () => RESOURCE,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ scope: 'api', audience: 'tiffin', accessTokenFormat: 'jwt' }),
      },
    },
  });

  async function logIn(request, response): Promise<void> {
    if (request.method === 'GET') {
      response.setHeader('content-type', 'text/html');
      return response.end('<form method="post"><input name="account" aria-label="Account"></form>');
    }
    const accountId = new URLSearchParams(await text(request)).get('account');
    const grant = new provider.Grant({ accountId, clientId: 'tiffin-web' });
    grant.addOIDCScope('openid');
    grant.addResourceScope(RESOURCE, 'api');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }

  const answer = provider.callback();
  const server = createServer((request, response) => {
    void (request.url.startsWith('/interaction/') ? logIn : answer)(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { issuer, server };
}

/** The services as they are deployed: outside `up`, and trusting an OIDC provider. They borrow `up`'s databases. */
export async function startDeployment(up: UpProcess) {
  const ports = await reservePorts(temporaryFolder(), 3);
  const [url, internalUrl] = [0, 1].map((offset) => `http://127.0.0.1:${ports.first + offset}`);
  const { issuer, server } = await startProvider(ports.first + 2, url);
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
      TIFFIN_JWT_ROLE_CLAIM: 'realm_access.roles',
      TIFFIN_JWKS_URL: `${issuer}/jwks`,
      TIFFIN_OIDC_CLIENT_ID: 'tiffin-web',
      TIFFIN_OIDC_SCOPE: 'openid api',
    },
  });
  const exited = once(child, 'exit');

  async function stop(): Promise<void> {
    child.kill('SIGKILL');
    server.close().closeAllConnections();
    await Promise.all([exited, ports.release()]);
  }

  const isReady = async (): Promise<boolean> => (await fetch(`${internalUrl}/readyz`)).ok;
  await waitUntil('the services', isReady, { timeoutMs: 30_000 }).catch((error) =>
    stop().then(() => Promise.reject(error)),
  );
  return { url, issuer, stop };
}
