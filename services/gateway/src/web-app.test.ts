import { once } from 'node:events';
import { connectStripe } from '@tiffin/stripe';
import express from 'express';
import { startTemporarySandbox } from '../../../test/support/temporary-sandbox.ts';
import { webApp } from './web-app.ts';

const SHOP = 'https://shop.example';

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/** Gives `fetch` for the gateway's own pages with these settings. */
async function gateway(env = {}) {
  const server = express().use(webApp(env)).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return (path, options) => fetch(`http://127.0.0.1:${server.address().port}${path}`, options);
}

describe("Stripe's publishable key", () => {
  async function pageOf(env) {
    const answer = await (await gateway(env))('/web-config.json');
    return { config: await answer.json(), policy: answer.headers.get('content-security-policy').split('; ') };
  }

  test('reaches the web app, and only then may the page load Stripe.js', async () => {
    const without = await pageOf({});
    expect(without.config).not.toHaveProperty('stripePublishableKey');
    expect(without.policy.join()).not.toContain('stripe');
    expect(without.policy).toContain("img-src 'self' https:");

    const { config, policy } = await pageOf({ TIFFIN_STRIPE_PUBLISHABLE_KEY: 'pk_test_1' });
    expect(config.stripePublishableKey).toBe('pk_test_1');
    expect(policy.filter((it) => !without.policy.includes(it))).toEqual([
      "script-src 'self' https://js.stripe.com https://*.js.stripe.com",
      'frame-src https://js.stripe.com https://*.js.stripe.com https://hooks.stripe.com',
      "connect-src 'self' https://api.stripe.com",
    ]);
  });

  test.each(['sk_live_hidden', 'rk_test_hidden', 'whsec_hidden'])('cannot be %s, which is not shown', async (key) => {
    const { message } = await gateway({ TIFFIN_STRIPE_PUBLISHABLE_KEY: key }).catch((error) => error);
    expect(message).toMatch(/^TIFFIN_STRIPE_PUBLISHABLE_KEY is not valid: expected a publishable key/);
    expect(message).not.toContain('hidden');
  });
});

describe("the sandbox's challenge and onboarding page", () => {
  const posting = (body) => ({ method: 'POST', headers: { 'content-type': 'application/json' }, body });
  let sandbox;
  beforeEach(async () => (sandbox = await startTemporarySandbox()));
  afterEach(() => sandbox.remove());

  test('a challenge is passed or failed once, by whoever has its secret', async () => {
    const { paymentIntents } = connectStripe(sandbox.settings);
    const card = { payment_method: 'pm_card_authenticationRequired', confirm: true, capture_method: 'manual' };
    const challenged = () => paymentIntents.create({ amount: 1000, currency: 'krw', ...card });
    const [first, second] = [await challenged(), await challenged()];
    const call = await gateway({ TIFFIN_SANDBOX_URL: sandbox.url });
    const answer = async (clientSecret, passed) =>
      (await call('/sandbox/challenge', posting(JSON.stringify({ clientSecret, passed })))).status;
    expect(await (await call('/web-config.json')).json()).toMatchObject({ sandbox: true });

    expect([await answer(first.id, true), await answer(`${first.id}_secret_1`, true)]).toEqual([404, 404]);
    expect([await answer(first.client_secret), (await call('/sandbox/challenge', posting('{'))).status]).toEqual([
      400, 400,
    ]);
    expect([await answer(first.client_secret, true), await answer(second.client_secret, false)]).toEqual([204, 204]);
    expect(await answer(second.client_secret, true)).toBe(409);
    expect((await paymentIntents.retrieve(first.id)).status).toBe('requires_capture');
    expect((await paymentIntents.retrieve(second.id)).status).toBe('requires_payment_method');
    expect((await call('/sandbox/faults', posting('{}'))).status).toBe(404);
  });

  test('the page is passed on with no right to run scripts, and its control is not', async () => {
    const { accounts, accountLinks } = connectStripe(sandbox.settings);
    const { id: account } = await accounts.create({ capabilities: { transfers: { requested: true } } });
    const back = { return_url: `${SHOP}/done`, refresh_url: `${SHOP}/again` };
    const { pathname } = new URL((await accountLinks.create({ account, type: 'account_onboarding', ...back })).url);
    const call = await gateway({ TIFFIN_SANDBOX_URL: sandbox.url });
    const submit = (path, form) => call(path, { method: 'POST', body: new URLSearchParams(form), redirect: 'manual' });

    await call(pathname, { method: 'HEAD' });
    for (const path of [`${pathname}/expire`, `${pathname}%2Fexpire`, '/sandbox/onboarding/link_1']) {
      expect((await submit(path, {})).status).toBe(404);
    }
    const page = await call(pathname, { redirect: 'manual' });
    expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'/);
    const [visit] = /visit_\w+/.exec(await page.text());
    expect((await submit(pathname, { visit, stage: 'verified' })).headers.get('location')).toBe(back.return_url);
    expect((await accounts.retrieve(account)).capabilities).toEqual({ transfers: 'active' });
  });

  test('have no route without the sandbox', async () => {
    const call = await gateway();
    expect(await (await call('/web-config.json')).json()).not.toHaveProperty('sandbox');
    expect((await call('/sandbox/challenge', posting('{}'))).status).toBe(404);
  });
});
