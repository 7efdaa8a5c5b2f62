import { client, control, hold, KEY, sandbox, stripe, transfer } from '../test/test-sandbox.ts';

describe('access', () => {
  test('/v1 needs the key, as Bearer or Basic, and /healthz does not', async () => {
    const status = async (path: string, headers = {}): Promise<number> =>
      (await fetch(sandbox.url + path, { headers })).status;
    expect(await status('/healthz')).toBe(200);
    expect(await status('/v1/refunds')).toBe(401);
    expect(await status('/v1/refunds', { authorization: `Basic ${btoa(`${KEY}:`)}` })).toBe(200);
    expect(await status('/v1/nothing', { authorization: `Bearer ${KEY}` })).toBe(404);
    await expect(client(sandbox.url, 'sk_test_other').refunds.list()).rejects.toMatchObject({
      type: 'StripeAuthenticationError',
    });
  });

  test('bad input is named', async () => {
    await expect(hold('pm_card_visa', { amount: 1.5 })).rejects.toMatchObject({ statusCode: 400, param: 'amount' });
    await expect(stripe.refunds.list({ limit: 101 })).rejects.toMatchObject({ param: 'limit' });
    await expect(stripe.paymentIntents.retrieve('pi_none')).rejects.toMatchObject({ statusCode: 404 });
    await expect(stripe.customers.create({ name: 'x'.repeat(70_000) })).rejects.toMatchObject({ statusCode: 413 });
    expect(await control('faults', { dropReplies: -1 })).toBe(400);
    expect(await control('faults', { dropReply: 1 })).toBe(400);
  });
});

describe('amounts', () => {
  test.each([
    ['isk', 250_000, 250_050],
    ['ugx', 500, 5],
    ['kwd', 5120, 5124],
    ['krw', 99_999_999, 100_000_000],
  ])('in %s, %d is taken and %d is not', async (currency, good, bad) => {
    const refusal = { statusCode: 400 };
    await expect(hold('pm_card_visa', { currency, amount: bad })).rejects.toMatchObject(refusal);
    await expect(transfer({ currency, amount: bad })).rejects.toMatchObject(refusal);
    expect((await transfer({ currency, amount: good })).amount).toBe(good);
    expect((await hold('pm_card_visa', { currency, amount: good })).amount).toBe(good);
  });

  test('of a capture and a refund follow the same rule', async () => {
    const { id } = await hold('pm_card_visa', { currency: 'kwd' });
    await expect(stripe.paymentIntents.capture(id, { amount_to_capture: 995 })).rejects.toThrow('divisible by 10');
    await stripe.paymentIntents.capture(id);
    await expect(stripe.refunds.create({ payment_intent: id, amount: 5 })).rejects.toThrow('divisible by 10');
  });
});

test('past its rate an endpoint answers 429, does nothing and leaves the key unused, while the others go on', async () => {
  await control('faults', { requestsPerSecond: 2 });
  const create = (n) => stripe.customers.create({ metadata: { burst: 'yes' } }, { idempotencyKey: `burst-${n}` });
  const answers = await Promise.allSettled(Array.from({ length: 30 }, (_, n) => create(n)));
  const refused = answers.findIndex(({ status }) => status === 'rejected');
  expect(answers[refused]).toMatchObject({ reason: { type: 'StripeRateLimitError', code: 'rate_limit' } });
  const made = (await stripe.customers.search({ query: "metadata['burst']:'yes'", limit: 100 })).data;
  expect(made).toHaveLength(answers.filter(({ status }) => status === 'fulfilled').length);
  await control('faults', {});
  expect((await create(refused)).lastResponse.headers).not.toHaveProperty('idempotent-replayed');
});
