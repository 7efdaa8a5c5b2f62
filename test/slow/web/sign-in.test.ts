import { mintToken } from '@tiffin/data-folder';
import type { Page } from 'playwright-core';
import { tokenForJob } from '../../../packages/audit/src/token-for-job.ts';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { startWebApp, switchRole, type WebApp } from './browser.ts';
import { startDeployment } from './deployment.ts';

const rolesOn = (page: Page) => page.getByRole('navigation', { name: 'Role' }).getByRole('link').allInnerTexts();
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const heading = (page: Page, name: string) => page.getByRole('heading', { name }).waitFor();
const policyAt = async (url: string) => (await fetch(url)).headers.get('content-security-policy');
const storedIn = (page: Page) => page.evaluate('JSON.stringify([{ ...sessionStorage }, { ...localStorage }])');
const A_TOKEN = /eyJ[\w-]+\.eyJ/;

describeWith(['chromium'])('signing in', () => {
  let app: WebApp;
  beforeAll(async () => void (app = await startWebApp()));
  afterEach(() => expect(app.faults).toEqual([]));
  afterAll(() => app?.stop());

  test('the printed link gives every role, leaves the address bar, and lasts until sign-out', async () => {
    const page = await app.signIn();
    expect(page.url()).toBe(`${app.url}/#/customer`);
    expect(await rolesOn(page)).toEqual(['Customer', 'Store', 'Rider', 'Operator']);
    await switchRole(page, 'store', 'pizzeria');
    await page.reload();
    await heading(page, 'Demo Pizzeria');
    await press(page, 'Sign out');
    await heading(page, 'Sign in to Tiffin');
    expect(await storedIn(page)).not.toMatch(A_TOKEN);
    await page.goto(app.link);
    await heading(page, 'Stores');
    await page.close();
  });

  test('a wrong key gets no token', async () => {
    for (const headers of [{}, { authorization: 'Bearer ' }, { authorization: 'Bearer wrong' }]) {
      const answer = await fetch(`${app.url}/local-sign-in`, { method: 'POST', headers });
      expect(answer.status).toBe(401);
      expect(await answer.text()).not.toMatch(A_TOKEN);
    }
    expect(await (await fetch(`${app.url}/web-config.json`)).json()).toEqual({
      currency: 'KRW',
      timeZone: 'Asia/Seoul',
      roleClaim: 'role',
      oidc: null,
      local: true,
      sandbox: true,
    });
    const page = await app.newPage();
    await page.goto(`${app.url}/#key=wrong`);
    expect(await page.getByRole('alert').innerText()).toContain('link is not valid');
    expect(page.url()).toBe(`${app.url}/`);
    await page.close();
  });

  test('a pasted token opens its own screen and no other', async () => {
    const page = await app.newPage();
    await page.goto(`${app.url}/#/operator`);
    await page.getByText('Use a token').click();
    await page.getByLabel('Token').fill('nonsense');
    await press(page, 'Sign in with the token');
    expect(await page.getByRole('alert').innerText()).toContain('not a JWT');
    await page.getByLabel('Token').fill(await mintToken(app.up.data, 'store', 'new-store'));
    await press(page, 'Sign in with the token');
    await heading(page, 'You are not in a store');
    expect(await rolesOn(page)).toEqual([]);
    await page.close();
  });

  let deployment: Awaited<ReturnType<typeof startDeployment>>;
  let page: Page;

  function deploy(options?: { hosted: boolean }): void {
    beforeAll(async () => void (deployment = await startDeployment(app.up, options)));
    beforeEach(async () => void (page = await app.newPage()));
    afterEach(() => page.close());
    afterAll(() => deployment?.stop());
  }

  const grant = (type: string) => page.waitForRequest((it) => it.postData()?.includes(`grant_type=${type}`) ?? false);

  const statusFor = async (token: string, path: string) =>
    (await fetch(deployment.url + path, { headers: { authorization: `Bearer ${token}` } })).status;

  async function signInAs(account: string, path = '/'): Promise<void> {
    await page.goto(deployment.url + path);
    await press(page, 'Sign in');
    await page.getByLabel('Account').fill(account);
    await page.keyboard.press('Enter');
  }

  describe('through an OIDC provider', () => {
    deploy();

    test("the code flow with PKCE gives the token's roles, and sign-out ends the provider's session", async () => {
      const [exchange] = await Promise.all([grant('authorization_code'), signInAs('two-roles', '/#/rider')]);
      expect(exchange.postData()).toContain('code_verifier=');
      await press(page, 'Go online');
      await page.getByRole('button', { name: 'Go offline' }).waitFor();
      expect(page.url()).toBe(`${deployment.url}/#/rider`);
      expect(await rolesOn(page)).toEqual(['Customer', 'Rider']);

      await switchRole(page, 'customer');
      await page.getByLabel('Your name').fill('Test customer');
      await press(page, 'Start ordering');
      await heading(page, 'Demo Pizzeria');

      await press(page, 'Sign out');
      await press(page, 'Leave');
      await heading(page, 'Sign in to Tiffin');
      expect(await storedIn(page)).not.toMatch(A_TOKEN);
      await press(page, 'Sign in');
      await page.getByLabel('Account').waitFor();
    });

    test("a visitor's basket is there after the provider's page and the first welcome", async () => {
      await page.goto(deployment.url);
      await page.getByRole('link', { name: 'Demo Curry House' }).click();
      await press(page, 'Add Dal with rice');
      await press(page, 'Sign in to order');
      await page.getByLabel('Account').fill('newcomer');
      await page.keyboard.press('Enter');
      await page.getByLabel('Your name').fill('Test customer');
      await press(page, 'Start ordering');
      await page.getByText('Total ₩12,500').waitFor();
      expect(await page.getByLabel('Delivery address').inputValue()).toBe('');
    });

    test('an expired session says so', async () => {
      await signInAs('brief');
      expect(await page.getByRole('alert').innerText()).toBe('Your session has expired. Sign in again.');
    });

    test('a refresh token renews the session', async () => {
      // A token may be renewed again before any request has used it.
      const renewed: Promise<string>[] = [];
      const used = new Set();
      page.on('request', (request) => used.add(request.headers().authorization));
      page.on('response', (response) => {
        if (response.request().postData()?.includes('grant_type=refresh_token'))
          renewed.push(response.json().then(({ access_token: token }) => `Bearer ${token}`, String));
      });
      await signInAs('renewing');
      await eventually(async () => expect((await Promise.all(renewed)).filter((it) => used.has(it))).not.toEqual([]));
    });

    test('an account without a role is told why it cannot enter', async () => {
      await signInAs('no-role');
      expect(await page.getByRole('alert').innerText()).toContain('no role in Tiffin');
    });

    test('outside `up` no route takes the key, and the page may also call the issuer', async () => {
      const headers = { authorization: `Bearer ${app.link.split('=')[1]}` };
      expect((await fetch(`${deployment.url}/local-sign-in`, { method: 'POST', headers })).status).toBe(404);
      const local = await policyAt(app.url);
      // Only a menu's pictures may come from elsewhere.
      expect(local.replace("img-src 'self' https:;", '')).not.toMatch(/http|unsafe|\*/);
      expect(await policyAt(deployment.url)).toBe(local.replace("connect-src 'self'", `$& ${deployment.issuer}`));
    });
  });

  describe('through a provider that wants an audience, and has its token endpoint on another origin', () => {
    deploy({ hosted: true });

    test('a user signs in, is served, and signs out', async () => {
      const [exchange] = await Promise.all([grant('authorization_code'), signInAs('auth0|6553da60', '/#/rider')]);
      expect(new URL(exchange.url()).origin).not.toBe(deployment.issuer);
      await press(page, 'Go online');
      await page.getByRole('button', { name: 'Go offline' }).waitFor();
      await switchRole(page, 'customer');
      await page.getByLabel('Your name').fill('Test customer');
      await press(page, 'Start ordering');
      await heading(page, 'Demo Pizzeria');

      await press(page, 'Sign out');
      await page.getByRole('button', { name: 'Leave' }).waitFor();
      const query = Object.fromEntries(new URL(page.url()).searchParams);
      expect(query).toMatchObject({ client_id: 'tiffin-web', logout_uri: `${deployment.url}/` });
    });

    test('a renewed token keeps its audience', async () => {
      const [renewal] = await Promise.all([grant('refresh_token'), signInAs('renewing')]);
      const { access_token: token } = await (await renewal.response()).json();
      expect(await statusFor(token, '/api/stores')).toBe(200);
    });

    test("a job's token is good only if it asked for the audience", async () => {
      const env = {
        TIFFIN_TOKEN_URL: `${deployment.loginUrl}/token`,
        TIFFIN_CLIENT_ID: 'audit',
        TIFFIN_CLIENT_SECRET: 'secret',
      };
      expect(await statusFor(await tokenForJob({ ...env, TIFFIN_JWT_AUDIENCE: 'tiffin' }), '/api/orders')).toBe(200);
      expect(await statusFor(await tokenForJob(env), '/api/orders')).toBe(401);
    });

    test('the page may call those two origins, and no other', async () => {
      const allowed = `$& ${deployment.issuer} ${deployment.loginUrl}`;
      expect(await policyAt(deployment.url)).toBe((await policyAt(app.url)).replace("connect-src 'self'", allowed));
    });
  });
});
