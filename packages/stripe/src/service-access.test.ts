import { startTemporarySandbox } from '../../../test/support/temporary-sandbox.ts';
import { stripeAccess } from './service-access.ts';

const roomWith = (env) => stripeAccess(1 / 4).room({ env });

test("the limits are Stripe's for a real key, and none elsewhere, unless they are set", () => {
  const sandbox = { TIFFIN_STRIPE_KEY: 'sk_test_1', TIFFIN_STRIPE_URL: 'http://127.0.0.1:1' };
  // The room is two seconds of the tighter limit, and this service has a quarter of the one in all.
  expect(roomWith({ TIFFIN_STRIPE_KEY: 'rk_live_1' })).toBe(50);
  expect(roomWith({ TIFFIN_STRIPE_KEY: 'sk_test_1' })).toBe(13);
  expect(roomWith(sandbox)).toBe(Infinity);
  expect(roomWith({ ...sandbox, TIFFIN_STRIPE_ENDPOINT_RATE_LIMIT: '3' })).toBe(6);
  expect(roomWith({ TIFFIN_STRIPE_KEY: 'sk_test_1', TIFFIN_STRIPE_RATE_LIMIT: '0' })).toBe(50);
});

test('a request that meets a 429 is sent again, and its caller never hears of it', async () => {
  const sandbox = await startTemporarySandbox();
  try {
    await fetch(`${sandbox.url}/sandbox/faults`, { method: 'POST', body: '{"requestsPerSecond": 20}' });
    const { customers } = stripeAccess(1).client({ env: sandbox.settings });
    const made = await Promise.all(Array.from({ length: 50 }, () => customers.create()));
    expect(new Set(made.map(({ id }) => id)).size).toBe(50);
  } finally {
    await sandbox.remove();
  }
});
