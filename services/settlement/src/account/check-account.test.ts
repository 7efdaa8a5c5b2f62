import { useSettlement } from '../../../../test/support/settlement-replicas.ts';
import { problemOf } from './account-problem.ts';

const world = useSettlement();
const GAUGE = 'tiffin_stripe_account_problem';

test('an account may settle in several currencies', () => {
  expect(problemOf({ country: 'DE', currencies: ['eur', 'chf'] }, 'CHF')).toBeUndefined();
});

test.each([
  [{ country: 'KR' }, 'country', 'no separate charges and transfers in KR'],
  [{ default_currency: 'usd' }, 'currency', 'it settles in USD'],
  [{ 'capabilities[transfers]': 'inactive' }, 'capability', 'its transfers are inactive'],
])('an account with %j is reported at start, until it is put right', async (account, reason, words) => {
  await world.control('account', new URLSearchParams(account));
  const errors = [];
  const log = { child: () => log, error: (_, text) => errors.push(text), warn() {}, info() {}, debug() {} };
  const replica = await world.start({}, log);
  await replica.reads('/stripe-account', { problem: { reason, detail: expect.stringContaining(words) } });
  expect(errors).toEqual([expect.stringContaining('cannot transfer in KRW (TIFFIN_CURRENCY)')]);
  expect(await replica.gauge(GAUGE)).toMatchObject([{ labels: { reason }, value: 1 }]);

  await world.control('account', new URLSearchParams());
  replica.service.wake('check-account');
  await replica.reads('/stripe-account', { problem: null });
  expect(await replica.gauge(GAUGE)).toEqual([]);
});

test('a key that Stripe does not accept is reported', async () => {
  await world.start();
  await world.stopAll();
  const replica = await world.start({ TIFFIN_STRIPE_KEY: 'sk_test_other' });
  await replica.reads('/stripe-account', { problem: { reason: 'key' } });
});

test('a Stripe that does not answer stops no start, and is asked until it does', async () => {
  await world.start();
  await world.stopAll();
  await world.control('account', new URLSearchParams({ country: 'KR' }));
  await world.closeSandbox();
  const replica = await world.start();
  expect(await replica.get('/stripe-account')).toEqual({ problem: null });
  await world.reopenSandbox();
  await replica.reads('/stripe-account', { problem: { reason: 'country' } });
});
