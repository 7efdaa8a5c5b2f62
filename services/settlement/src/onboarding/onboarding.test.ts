import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { storeMember } from '@tiffin/contracts';
import { connectStripe } from '@tiffin/stripe';
import { startTestbed } from '@tiffin/testing';
import { startTemporarySandbox } from '../../../../test/support/temporary-sandbox.ts';
import settlement from '../index.ts';

const STORE = '/api/settlement/stores/deli';
const RIDER = '/api/settlement/riders/kim';

let sandbox, stripe, testbed, operator, owner, rider;
async function start(settings = {}) {
  testbed = await startTestbed([settlement], { settings: { ...sandbox.settings, ...settings } });
  [operator, owner, rider] = [testbed.as('operator', 'tests'), testbed.as('store', 'deli'), testbed.as('rider', 'kim')];
}
beforeEach(async () => {
  sandbox = await startTemporarySandbox();
  stripe = connectStripe(sandbox.settings);
  await start();
});
afterEach(async () => {
  await testbed.stop();
  await sandbox.remove();
});

const faults = (set) => fetch(`${sandbox.url}/sandbox/faults`, { method: 'POST', body: JSON.stringify(set) });
const accounts = async () => (await stripe.accounts.list()).data.map(({ id }) => id);
const askForLink = (caller = owner, path = STORE) => caller.send('POST', `${path}/onboarding`, {});
const refusal = (status, code) => ({ status, body: { code } });

async function begin(caller = owner, path = STORE) {
  expect((await askForLink(caller, path)).status).toBe(200);
  return (await accounts())[0];
}

describe('saving an account', () => {
  test.each([
    [STORE, { commissionBp: 780 }],
    [RIDER, {}],
  ])('at %s checks it, unless it stays the same', async (path, rest) => {
    const save = (terms) => operator.send('PUT', path, { ...rest, ...terms });
    const typo = {
      status: 400,
      body: { errors: [{ field: 'payoutAccount', message: expect.stringContaining('connected accounts') }] },
    };
    expect(await save({ payoutAccount: 'acct_typo' })).toMatchObject({ status: 400 });
    expect(await save({ payoutAccount: (await stripe.accounts.retrieveCurrent()).id })).toMatchObject(typo);
    expect((await operator.send('GET', path)).status).toBe(404);
    await save({ payoutAccount: 'acct_typo', payoutMethod: 'bank' });
    expect(await save({ payoutAccount: 'acct_typo', payoutMethod: 'stripe' })).toMatchObject(typo);
    expect((await save({ payoutAccount: 'acct_closed', payoutMethod: 'stripe' })).status).toBe(200);
    expect(await operator.get(`${path}/onboarding`)).toMatchObject({ state: 'rejected' });
    expect((await save({ payoutMethod: 'bank' })).body.detail).toBe('payoutAccount is required for payouts by bank.');

    await sandbox.close();
    expect(await save({ payoutAccount: 'acct_new' })).toMatchObject(refusal(503, 'unavailable'));
    for (const same of [{}, { payoutAccount: 'acct_closed' }]) {
      expect(await save(same)).toMatchObject({ status: 200, body: { payoutAccount: 'acct_closed' } });
    }
    await sandbox.reopen();
  });
});

describe('an account that is set up', () => {
  test('becomes the payout account once it can receive transfers, though nobody comes back', async () => {
    await operator.put(STORE, { commissionBp: 780, minRiderPay: 4000 });
    const [own, riders] = [await begin(), await begin(rider, RIDER)];
    await testbed.clock.advance('1m');
    expect(await owner.get(STORE)).toMatchObject({ payoutAccount: null, holdReason: 'no_account' });
    expect(await owner.get(`${STORE}/onboarding`)).toEqual({
      state: 'incomplete',
      account: own,
      isPayoutAccount: false,
    });

    for (const id of [own, riders]) await sandbox.control(`accounts/${id}/verify`);
    await sandbox.close();
    await testbed.clock.advance('1m');
    await sandbox.reopen();
    await testbed.clock.advance('1m');
    expect(await owner.get(STORE)).toMatchObject({ payoutAccount: own, minRiderPay: 4000, holdReason: null });
    expect(await rider.get(RIDER)).toMatchObject({ payoutAccount: riders, holdReason: null });
    expect(await askForLink()).toMatchObject(refusal(409, 'already_set_up'));
  });

  test("waits for the store's first terms", async () => {
    const account = await begin();
    await sandbox.control(`accounts/${account}/verify`);
    expect(await owner.get(`${STORE}/onboarding`)).toEqual({ state: 'ready', account, isPayoutAccount: false });
    expect(await operator.put(STORE, { commissionBp: 780 })).toMatchObject({ payoutAccount: account });
  });

  test.each([[[null]], [['acct_set', null]]])('does not come back once an operator has set %j', async (changes) => {
    await operator.put(STORE, { commissionBp: 780 });
    const former = await begin();
    await sandbox.control(`accounts/${former}/verify`);
    await testbed.clock.advance('1m');
    expect(await operator.get(STORE)).toMatchObject({ payoutAccount: former });
    for (const payoutAccount of changes) await operator.put(STORE, { commissionBp: 780, payoutAccount });
    await testbed.clock.advance('1m');
    expect(await operator.get(STORE)).toMatchObject({ payoutAccount: null });
    await begin();
    const { state, account } = await owner.get(`${STORE}/onboarding`);
    expect([state, account === former]).toEqual(['incomplete', false]);
    const { items } = await operator.get('/api/operator-actions/settlement');
    expect(items.filter(({ details }) => details.payoutAccountChanged)).toHaveLength(changes.length);
  });

  test("never replaces an operator's, until that is taken away", async () => {
    const own = await begin();
    await operator.put(STORE, { commissionBp: 780, payoutAccount: 'acct_set' });
    await sandbox.control(`accounts/${own}/verify`);
    await testbed.clock.advance('1m');
    expect(await owner.get(`${STORE}/onboarding`)).toMatchObject({ account: 'acct_set', isPayoutAccount: true });
    expect(await askForLink()).toMatchObject(refusal(409, 'already_set_up'));
    await operator.put(STORE, { commissionBp: 780, payoutMethod: 'bank', payoutAccount: 'DE89' });
    expect(await askForLink()).toMatchObject(refusal(409, 'paid_by_bank'));
    const handedOver = { commissionBp: 780, payoutMethod: 'stripe', payoutAccount: null };
    expect(await operator.put(STORE, handedOver)).toMatchObject({ payoutAccount: own });
  });
});

describe('a link', () => {
  test("completes an operator's unfinished account, and makes no other", async () => {
    await sandbox.control('accounts/acct_set/restrict');
    await operator.put(STORE, { commissionBp: 780, payoutAccount: 'acct_set' });
    const { url } = (await askForLink()).body;
    expect(await (await fetch(sandbox.url + new URL(url).pathname)).text()).toContain('acct_set');
    expect(await accounts()).toEqual(['acct_set']);
  });

  test('is for an owner or the rider alone', async () => {
    testbed.answer(storeMember, ({ subject }) => ({ partner: 'owner', cook: 'staff' })[subject] ?? null);
    expect((await askForLink(testbed.as('store', 'cook'))).status).toBe(403);
    expect((await askForLink(testbed.as('rider', 'other'), RIDER)).status).toBe(403);
    expect(await accounts()).toEqual([]);
    expect((await askForLink(testbed.as('store', 'partner'))).status).toBe(200);
  });

  test('that is asked for several times at once has one account', async () => {
    await faults({ delayMs: 100 });
    const answers = await Promise.all([askForLink(), askForLink(), askForLink()]);
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(await accounts()).toHaveLength(1);
  });

  test.each([
    [{ dropReplies: 2 }, 503],
    [{ errorsAfterWrite: 1 }, 503],
    [{ errorsBeforeWrite: 1 }, 503],
    [{ forbidWrites: 1 }, 409],
  ])('has one account after %j', async (fault, status) => {
    await faults(fault);
    expect((await askForLink()).status).toBe(status);
    await begin();
    expect(await accounts()).toHaveLength(1);
  });

  test('has one account after Stripe has forgotten the key of a lost answer', async () => {
    await faults({ dropReplies: 2 });
    await askForLink();
    await sandbox.control('forget_idempotency_keys');
    await testbed.replica('settlement').db.run`update onboardings set requested_at = now() - interval '2 days'`;
    await begin();
    expect(await accounts()).toHaveLength(1);
  });

  test('starts again if Stripe no longer knows the unfinished account', async () => {
    await begin();
    await testbed.replica('settlement').db.run`update onboardings set account = 'acct_typo'`;
    const account = await begin();
    expect(await owner.get(`${STORE}/onboarding`)).toMatchObject({ state: 'incomplete', account });
  });

  test('leads back to TIFFIN_PUBLIC_URL, whatever the request says', async () => {
    async function withOtherHost() {
      const headers = { host: 'other.example', authorization: `Bearer ${await owner.token}` };
      const url = `${testbed.replica('settlement').url}${STORE}/onboarding`;
      return json(await new Promise((resolve) => request(url, { method: 'POST', headers }, resolve).end()));
    }
    expect(await withOtherHost()).toMatchObject({ code: 'no_public_url' });
    expect((await owner.send('POST', `${STORE}/onboarding`, { returnUrl: 'https://other.example' })).status).toBe(400);
    expect(await accounts()).toEqual([]);

    await testbed.stop();
    await start({ TIFFIN_PUBLIC_URL: 'https://tiffin.example' });
    const page = sandbox.url + new URL((await withOtherHost()).url).pathname;
    await fetch(page);
    const spent = await fetch(page, { redirect: 'manual' });
    expect(spent.headers.get('location')).toBe('https://tiffin.example/?link=expired#/store/statement');
  });
});
