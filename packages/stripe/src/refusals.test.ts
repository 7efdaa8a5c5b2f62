import Stripe from 'stripe';
import { describeRefusal, isMissing, isRefusal } from './refusals.ts';
import { withoutSecrets } from './without-secrets.ts';

/** The error that the SDK makes of an answer. */
function errorFrom(status: number, error: object) {
  const answer = () => Promise.resolve(Response.json({ error }, { status, headers: { 'request-id': 'req_1' } }));
  const stripe = new Stripe('sk_test_1', { httpClient: Stripe.createFetchHttpClient(answer), maxNetworkRetries: 0 });
  return stripe.refunds.create({}).catch((thrown) => thrown);
}

test.each([
  [400, {}, true],
  [402, { type: 'card_error' }, true],
  [403, {}, true],
  [404, { code: 'resource_missing' }, true],
  [400, { type: 'idempotency_error' }, false],
  [400, { code: 'rate_limit' }, false],
  [400, { code: 'lock_timeout' }, false],
  [401, {}, false],
  [409, { code: 'idempotency_key_in_use' }, false],
  [429, { code: 'lock_timeout' }, false],
  [500, { type: 'api_error' }, false],
])('%d %j is a refusal: %s', async (status, body, refused) => {
  expect(isRefusal(await errorFrom(status, body))).toBe(refused);
});

test('an object is missing only if Stripe says so', async () => {
  expect(isMissing(await errorFrom(400, { code: 'resource_missing' }))).toBe(true);
  expect(isMissing(await errorFrom(404, { message: 'Unrecognized request URL' }))).toBe(false);
});

test("a refusal without a code keeps Stripe's message, parameter and request ID", async () => {
  const error = await errorFrom(400, { message: 'Too much', param: 'amount' });
  expect(describeRefusal(error)).toEqual({ code: 'refused', message: 'Too much', param: 'amount', requestId: 'req_1' });
  expect(String(withoutSecrets(error))).toMatch(/Too much .*amount, req_1/);
});

test.each([
  [403, "The provided key 'rk_live_Ab*********9XyZ' does not have the required permissions", 'required permissions'],
  [403, "The provided key 'Ab*********9XyZ' does not have access", 'does not have access'],
  [401, 'Invalid API Key provided: 9XyZ', 'TIFFIN_STRIPE_KEY'],
  [400, "No such payment_intent: 'pi_1_secret_9XyZ'", 'pi_1'],
  [400, "No such customer: 'sk_test_9XyZ'", 'No such customer'],
])('%d %s loses its secret', async (status, message, kept) => {
  const error = await errorFrom(status, { message, payment_intent: { client_secret: 'pi_1_secret_9XyZ' } });
  const logged = withoutSecrets(error) as Error;
  for (const text of [JSON.stringify(describeRefusal(error)), logged.stack + JSON.stringify(logged)]) {
    expect(text).not.toContain('9XyZ');
    expect(text).toContain(kept);
    expect(text).toContain('req_1');
  }
});
