import { pino } from 'pino';
import { auditRoutes } from '../../services/payment/src/audit.ts';
import { cardProcessor } from '../../services/payment/src/processor/settings.ts';
import { checkAccount } from '../../services/settlement/src/account/check-account.ts';
import * as accounts from '../../services/settlement/src/onboarding/stripe-accounts.ts';
import { listTransactions } from '../../services/settlement/src/reconciliation/balance-transactions.ts';
import * as transfers from '../../services/settlement/src/payouts/stripe-transfers.ts';
import { listOutsideRefunds } from '../../services/settlement/src/reconciliation/outside-refunds.ts';
import { stripe } from '../../services/settlement/src/stripe.ts';
import { describeWith } from '../support/programs.ts';
import { callsInSource, startStripeMock, watchCalls } from './stripe-spec.ts';

const orderId = '0199a1f0-0000-7000-8000-000000000001';
const consumerId = 'auth0|1';
/** Its key is old, so the write is looked up as well as sent. */
const attempt = { key: 'key', since: 0, round: 1, held: false, hold: async () => {} };
const fresh = () => ({ key: 'key', since: Date.now() });
const page = { cursor: 'pi_1', limit: 200 };

/** Between them, these must reach every line that calls Stripe. */
const USES = {
  async payment(service) {
    const processor = cardProcessor(service);
    const intent = { orderId, revision: 1, customer: 'cus_1', paymentMethod: 'pm_1', amount: 2300 };
    await processor.createCustomer(consumerId);
    await processor.deleteCustomers(consumerId, 'cus_1');
    await processor.createIntent(intent, attempt);
    await processor.createIntent({ ...intent, singleUse: true }, fresh());
    await processor.confirm('pi_1', fresh());
    await processor.capture('pi_1', 2300, fresh());
    await processor.cancel('pi_1');
    await processor.refund({ orderId, intentId: 'pi_1', amount: 500 }, attempt);
    await processor.lookUpIntent('pi_1');
    await processor.lookUpRefund('re_1');
    await processor.findIntents({ orderId, knownIds: ['pi_1'], others: { customer: 'cus_1' } });
    await processor.failedRefunds();
    await processor.orderOf('pi_1');
  },
  async settlement(service) {
    const order = { payoutId: orderId, storeId: 'pizzeria', destination: 'acct_1', amount: 1800 };
    await checkAccount.run(service);
    await transfers.sendTransfer(order, { ...attempt, service });
    await transfers.transfersTo(service, 'acct_1', 100);
    await transfers.transfersSince(service, new Date());
    await transfers.timeAtStripe(service);
    await transfers.listTransfers(service, 'made', Date.now(), 'tr_1');
    await transfers.listTransfers(service, 'reversed', Date.now(), 'evt_1');
    await transfers.availableAtStripe(service);
    await listOutsideRefunds(service, Date.now(), 're_1');
    await listTransactions(service, Date.now(), 'txn_1');
    const back = { returnUrl: 'https://tiffin.example/#/store', refreshUrl: 'https://tiffin.example/?link=expired' };
    const request = { requestId: orderId, requestedAt: new Date(0) };
    await accounts.createAccount(service, { kind: 'store', id: 'pizzeria' }, request);
    await accounts.stateAtStripe(service, 'acct_1');
    await accounts.isPlatformAccount(service, 'acct_1');
    await accounts.createLink(service, 'acct_1', back);
  },
  async audit({ env }) {
    for (const route of auditRoutes.filter(({ path }) => path.startsWith('/api/audit/stripe-')))
      await route.handle({ env, query: page, params: { id: 'pi_1' } });
  },
};

/** stripe-mock answers with fixed examples, and some calls are made only after a certain answer. */
function adjust(request, answer) {
  if (request === 'GET /v1/customers/search') answer.data[0].metadata = { consumerId };
  if (request === 'GET /v1/payment_intents/pi_1') answer.amount_received = answer.amount;
  if (request === 'GET /v1/balance_transactions') {
    const source = { id: 'du_1', object: 'dispute', payment_intent: 'pi_1', metadata: {} };
    Object.assign(answer.data[0], { reporting_category: 'dispute', source });
  }
}

describeWith(['stripe-mock'])("against Stripe's API specification", () => {
  const calls = watchCalls(adjust);
  const failures = [];
  let mock, env, sent;

  beforeAll(async () => {
    mock = await startStripeMock();
    // The example account settles in dollars, so in euros its balance is read too.
    env = { TIFFIN_STRIPE_URL: mock.url, TIFFIN_STRIPE_KEY: 'sk_test_1', TIFFIN_CURRENCY: 'EUR' };
    const service = { env, log: pino({ enabled: false }), db: { one: async () => {}, first: async () => {} } };
    for (const use of Object.values(USES)) await use(service).catch((error) => failures.push(error));
    sent = calls.splice(0);
  });
  afterAll(() => mock?.stop());

  test('every request of payment, settlement and the audit is valid', () => {
    expect(sent.filter(({ refusal }) => refusal)).toEqual([]);
    expect(failures).toEqual([]);
  });

  test('every line that calls Stripe was run', () => {
    expect(new Set(sent.map(({ place }) => place))).toEqual(new Set(callsInSource()));
  });

  test('a parameter that Stripe does not know is noticed, in a body or in a query', async () => {
    const { refunds } = stripe({ env });
    await Promise.allSettled([refunds.create({ payment_intent: 'pi_1', sum: 1 }), refunds.list({ intent: 'pi_1' })]);
    expect(calls.map(({ refusal }) => refusal)).toEqual(
      Array(2).fill(expect.stringContaining('additional properties')),
    );
  });
});
