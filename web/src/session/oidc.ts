import { UserManager } from 'oidc-client-ts';
import { config } from '../config.ts';
import { startSession } from './session.ts';

let manager: UserManager | undefined;

/** The code flow with PKCE, as a public client. Undefined where no provider is configured. */
function provider(): UserManager | undefined {
  const { oidc } = config();
  if (manager || !oidc) return manager;
  const home = `${location.origin}/`;
  const made = new UserManager({
    authority: oidc.issuer,
    client_id: oidc.clientId,
    scope: oidc.scope,
    redirect_uri: home,
    post_logout_redirect_uri: home,
    requestTimeoutInSeconds: 15,
    // Without a refresh token the library would renew in a frame, which the page's policy forbids.
    automaticSilentRenew: false,
  });
  // If renewal fails, the next call is refused, and that ends the session with a message.
  made.events.addAccessTokenExpiring(() => renew(made).catch(() => {}));
  return (manager = made);
}

async function renew(users: UserManager): Promise<void> {
  if (!(await users.getUser())?.refresh_token) return;
  const user = await users.signinSilent();
  if (user) startSession([user.access_token]);
}

export async function goToProvider(): Promise<void> {
  // Auth0 makes a token for an API only if it is asked to. OAuth has other providers ignore the parameter.
  const audience = config().oidc?.audience;
  await provider()
    ?.signinRedirect({ state: location.hash, extraQueryParams: audience ? { audience } : {} })
    .catch((error: Error) => {
      throw new Error(`The sign-in provider cannot be reached: ${error.message}`);
    });
}

/** Finishes a sign-in if the provider has just sent the user back, and otherwise resumes renewal. */
export async function returnFromProvider(): Promise<void> {
  const users = provider();
  if (!users) return;
  const query = new URLSearchParams(location.search);
  // A screen's own filter may be called `state` too.
  if (!query.has('code') && !query.has('error')) {
    await users.getUser();
    return;
  }
  const answer = location.href;
  history.replaceState(null, '', '/');
  const user = await users.signinRedirectCallback(answer);
  if (typeof user.state === 'string') history.replaceState(null, '', `/${user.state}`);
  startSession([user.access_token]);
}

export async function leaveProvider(): Promise<void> {
  const users = provider();
  if (!users || !(await users.getUser())) return;
  // Cognito needs these two in place of the standard parameters.
  const extraQueryParams = { client_id: users.settings.client_id, logout_uri: users.settings.redirect_uri };
  // A provider may have no page for signing out, or be down.
  await users.signoutRedirect({ extraQueryParams }).catch(() => users.removeUser());
}
