import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mintToken } from '@tiffin/data-folder';
import { newId } from '@tiffin/kit';
import { parse } from 'csv-parse/sync';
import type { Locator, Page } from 'playwright-core';
import { describeWith } from '../../support/programs.ts';
import { temporaryFolder } from '../up-process.ts';
import { DESKTOP, expectUsable, PHONE, startWebApp, type WebApp } from './browser.ts';

const shows = (place: Page | Locator, text: string | RegExp) => place.getByText(text).first().waitFor();
const button = (place: Page | Locator, name: string) => place.getByRole('button', { name, exact: true });
const rows = (page: Page, table: string) => page.getByRole('table', { name: table, exact: true }).locator('tbody tr');

async function download(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await file.path(), 'utf8');
}

/** Presses the dialog's button so that the change is made and its answer is lost, and then twice more. */
async function sendTwice(page: Page, submit: string, path: string): Promise<void> {
  await page.route(`**/${path}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, submit).click();
  await shows(page.getByRole('dialog'), 'Tiffin cannot be reached.');
  await button(page, submit).dblclick();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

async function send(page: Page, submit: string): Promise<void> {
  await button(page, submit).press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

// The tests share one store, and go on from each other.
describeWith(['chromium', 'hledger'])('the books', () => {
  let app: WebApp;
  let support, operator, shop, paid;
  beforeAll(async () => {
    app = await startWebApp({ TIFFIN_RATE_LIMIT: '0' });
    process.env.TIFFIN_TEST_EMBEDDED = app.up.data;
    for (const name of ['card-processor', 'credits', 'lifecycle', 'settlement', 'shop', 'stack']) {
      support = { ...support, ...(await import(`../../support/${name}.ts`)) };
    }
    ({ operator } = support);
    const coupon = { amount: 5000, storeShareBp: 10_000 };
    shop = await support.shopWithTerms({ coupon }, { payoutAccount: 'acct_closed' });
    paid = await support.payable(shop, { couponCode: shop.couponCode, tip: 500 });
    await operator.put(`/api/settlement/riders/${paid.rider.id}`, { payoutAccount: 'acct_rider' });
    await support.ended(await support.credit(shop, 713, { reason: '늦은 배달 <b>' }));
    await support.payOut(shop);
    await support.setTerms(shop);
    await support.payOut(shop);
  });
  afterEach(() => expect(app.faults.splice(0)).toEqual([]));
  afterAll(() => app?.stop());

  async function phoneOf(role, id: string, path: string): Promise<Page> {
    const page = await app.newPage({ viewport: PHONE });
    await page.goto(`${app.url}/#/${role}${path}`);
    if (role === 'customer') await button(page, 'Sign in').click();
    await page.getByText('Use a token').click();
    await page.getByLabel('Token', { exact: true }).fill(await mintToken(app.up.data, role, id));
    await button(page, 'Sign in with the token').click();
    return page;
  }

  test('a store matches a payout to its lines, and is told of a debt, a hold and a failed payout', async () => {
    await support.refund(shop, paid.id, 9000, 'store');
    const page = await phoneOf('store', shop.store.id, '/statement');
    await shows(page, 'You owe: ₩6,856');
    await shows(page, 'comes off your next payouts');
    await shows(rows(page, 'Payouts').last(), 'Account closed. Its amount went back to the balance.');
    await shows(rows(page, 'Statement').first(), /^Refund$/);
    await expectUsable(page, 'books-store-debt');

    await button(rows(page, 'Payouts').first(), 'Show lines').dblclick();
    await shows(page, 'These lines make up the payout of ₩13,000');
    await shows(page, 'Net: ₩13,000');
    expect(await rows(page, 'Statement').allInnerTexts()).toEqual([
      expect.stringMatching(/Credit to a customer.*늦은 배달 <b>.*-₩713/s),
      expect.stringMatching(/Sale.*₩5,000.*₩15,000.*₩13,713/s),
    ]);
    await expectUsable(page, 'books-store-payout');
    const csv = await download(page, 'Download CSV');
    expect(csv).toMatch(/^\uFEFFid,bookedAt,/);
    expect(parse(csv, { bom: true, columns: true })).toMatchObject([{ kind: 'sale' }, { reason: '늦은 배달 <b>' }]);

    const { id } = await support.payable(shop);
    await operator.post(`${support.orderPath(id)}/hold`, { reason: 'Ask <i>us</i>' });
    await page.reload();
    await shows(rows(page, 'Held orders'), 'Support holds it: “Ask <i>us</i>”');
    await shows(rows(page, 'Held orders'), '₩18,284');
    await page.context().setOffline(true);
    await shows(page, 'cannot be reached');
    await expectUsable(page, 'books-store-held');
    await page.close();
  });

  test('a run says what it has not paid, and its unknown transfer is booked once through a lost connection', async () => {
    await support.payable(shop);
    await support.stripe.transfers.create({ amount: 1428, currency: 'krw', destination: shop.account });
    await support.payOut(shop);
    const page = await phoneOf('operator', 'tests', '/runs');
    // The nightly run may start at any moment.
    const runs = rows(page, 'Runs').filter({ hasText: 'Manual' });
    const [last, first] = [runs.first(), runs.nth(2)];
    for (const text of ['Done in part', '₩11,428 to payees that were passed over', '₩18,284 for 1 order on hold'])
      await shows(last, text);
    await shows(first, '₩13,000 in failed transfers');
    await shows(runs.nth(1), /^Done$/);
    await expectUsable(page, 'books-runs');
    await last.getByRole('link').click();
    await shows(rows(page, 'Passed over'), 'Stripe had a transfer to it that the ledger lacked.');
    await expectUsable(page, 'books-run');

    await page.goBack();
    await page.reload();
    await button(page, 'Resolve').click();
    await page.getByLabel('Decision').selectOption({ label: `It paid for orders of ${shop.store.id}` });
    await expectUsable(page, 'books-unknown-transfer');
    await page.route('**/resolve', (route) => route.abort(), { times: 1 });
    await button(page, 'Resolve transfer').click();
    await shows(page.getByRole('dialog'), 'Tiffin cannot be reached.');
    await button(page, 'Resolve transfer').dblclick();
    await page.getByText('Transfers that the ledger lacks').waitFor({ state: 'detached' });
    expect(await support.payOut(shop)).toMatchObject([{ amount: 10_000, state: 'PAID' }]);
    await page.close();
  });

  test("an operator sets a commission alone, and the store's owner sets up its payouts", async () => {
    const { store } = await support.openShop();
    const page = await phoneOf('operator', 'tests', `/stores/${store.id}`);
    await button(page, 'Set terms').click();
    await page.getByLabel('Commission, in percent').fill('7.8');
    await page.getByLabel('Payout account').fill('acct_typo');
    await button(page, 'Save terms').press('Enter');
    await shows(page.getByRole('dialog'), "is not one of this platform's connected accounts");
    await expectUsable(page, 'onboarding-typo');
    await page.getByLabel('Payout account').clear();
    await send(page, 'Save terms');
    await shows(page, 'until its account at Stripe is set up');
    await expectUsable(page, 'onboarding-operator');
    await button(page, 'Set terms').click();

    const phone = await phoneOf('store', store.id, '/statement');
    await button(phone, 'Set up payouts').waitFor();
    await phone.route('**/onboarding', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(phone, 'Set up payouts').click();
    await shows(phone, 'Tiffin cannot be reached.');
    await expectUsable(phone, 'onboarding-offline');
    await phone.getByRole('button', { name: /Set up payouts|Continue at Stripe/ }).dblclick();
    await button(phone, 'Finish').waitFor();
    await expectUsable(phone, 'onboarding-hosted');
    await phone.reload();
    await shows(phone, 'That link had expired or been used.');
    await expectUsable(phone, 'onboarding-spent');
    await button(phone, 'Continue at Stripe').click();
    await button(phone, 'Finish').click();
    await shows(phone, 'Your account at Stripe is ready for payouts.');
    await expectUsable(phone, 'onboarding-ready');

    // The operator's form has been open all the while, with no account in it.
    await page.getByLabel('Commission, in percent').fill('6');
    await send(page, 'Save terms');
    const { data: made } = await support.stripe.accounts.list();
    expect((await operator.get(`/api/settlement/stores/${store.id}/terms`)).items).toMatchObject([
      { commissionBp: 600, payoutAccount: made[0].id },
      { commissionBp: 780, payoutAccount: made[0].id },
      { payoutAccount: null },
    ]);
    expect(made).toHaveLength(1);

    const rider = await phoneOf('rider', 'onboarded', '/earnings');
    await button(rider, 'Set up payouts').click();
    await button(rider, 'Finish, and wait for a review').click();
    await shows(rider, 'Stripe is checking your details.');
    await expectUsable(rider, 'onboarding-rider');
    await Promise.all([page, phone, rider].map((it) => it.close()));
  });

  test('a rider sees why their pay waits, and an operator pays it by bank', async () => {
    await operator.put(`/api/riders/${paid.rider.id}`, { available: false });
    const page = await phoneOf('operator', 'tests', `/stores/${shop.store.id}`);
    await button(page, 'Set terms').click();
    await page.getByLabel('Minimum pay for a rider').fill('4000');
    await expectUsable(page, 'books-terms');
    await send(page, 'Save terms');
    const { rider } = await support.payable(shop, { tip: 500 });
    await shows(rows(page, 'Statement').first().locator('[data-title="Rider top-up"]'), '₩1,000');

    const phone = await phoneOf('rider', rider.id, '/earnings');
    await shows(phone, 'Owed to you: ₩4,500');
    await shows(phone, 'You have no payout account yet');
    await rows(phone, 'Statement').nth(1).waitFor();
    expect(await rows(phone, 'Statement').allInnerTexts()).toEqual([
      expect.stringMatching(/Tip.*₩500/s),
      expect.stringMatching(/Delivery pay.*₩4,000/s),
    ]);
    expect(parse(await download(phone, 'Download CSV'), { bom: true, columns: true })).toHaveLength(2);
    await expectUsable(phone, 'books-earnings');

    await page.getByRole('link', { name: 'Riders', exact: true }).click();
    await page.getByRole('link', { name: rider.id }).click();
    await button(page, 'Set payout account').click();
    await page.getByLabel('Payout account').fill('국민 123-45 <b>');
    await button(page, 'Save account').press('Enter');
    await shows(page.getByRole('dialog'), 'must be a Stripe account ID');
    await page.getByLabel('Paid by').selectOption('bank');
    await send(page, 'Save account');

    await support.control('balance', new URLSearchParams({ available: '0' }));
    await support.payOut(shop);
    await page.getByRole('link', { name: 'Payouts', exact: true }).click();
    await shows(page.getByRole('region', { name: 'Waiting payouts' }), 'Your available balance at Stripe is too low');
    await expectUsable(page, 'books-waiting');
    await button(page, 'Mark as failed').click();
    await send(page, 'Mark payout as failed');
    await support.control('balance', new URLSearchParams({ available: '1000000' }));

    const run = await support.runEnded(await operator.post('/api/settlement/runs', {}));
    await page.goto(`${app.url}/#/operator/runs/${run.id}`);
    const file = parse(await download(page, 'Download bank file'), { bom: true, columns: true });
    expect(file).toMatchObject([{ riderId: rider.id, account: '국민 123-45 <b>', amount: '4500' }]);
    await expectUsable(page, 'books-bank-run');
    await phone.reload();
    await shows(rows(phone, 'Payouts').first(), 'support has yet to confirm');
    await shows(rows(phone, 'Payouts').last(), 'The bank did not make the transfer.');
    await expectUsable(phone, 'books-earnings-waiting');
    await button(page, 'Confirm').click();
    await send(page, 'Confirm payout');
    await support.reads(`/api/settlement/riders/${rider.id}/payouts`, {
      items: [{ state: 'PAID' }, { state: 'FAILED' }],
    });
    await Promise.all([page.close(), phone.close()]);
  });

  test('an entry whose answer is lost is booked once, and the debt that it makes is written off', async () => {
    await operator.put('/api/settlement/riders/gone', { payoutAccount: 'acct_gone' });
    const page = await phoneOf('operator', 'tests', '/books');
    const leg = (number) => page.getByRole('group', { name: `Leg ${number}` });
    await button(page, 'Book an entry').click();
    await page.getByLabel('Reason').fill('A lost <i>bag</i>');
    await leg(1).getByLabel('Account').selectOption('riders');
    await leg(1).getByLabel('Rider ID').fill('gone');
    await leg(1).getByLabel('Amount').fill('700');
    await leg(2).getByLabel('Account').selectOption('miscellaneous');
    await leg(2).getByLabel('Amount').fill('70');
    await button(page, 'Book entry').press('Enter');
    await shows(page, 'The debits are ₩630 more than the credits.');
    await expectUsable(page, 'books-entry');
    await leg(2).getByLabel('Amount').fill('700');
    await sendTwice(page, 'Book entry', 'entries');
    await shows(page, 'is booked: “A lost <i>bag</i>”');

    await page.goto(`${app.url}/#/operator/riders/gone`);
    await button(page, 'Write off').click();
    await shows(page.getByRole('dialog'), 'Write off the ₩700');
    await page.getByLabel('Reason').fill('Has left');
    await send(page, 'Write off debt');
    await shows(rows(page, 'Statement').first(), 'Has left');
    await shows(rows(page, 'Statement').nth(1), 'A lost <i>bag</i>');
    await expectUsable(page, 'books-rider');
    await page.close();
  });

  test('a dispute stops refunds, and leads from its queue to the fault of its loss', async () => {
    const dispute = await support.dispute(paid.id, { amount: '2000' });
    const phone = await phoneOf('customer', shop.customer.id, '/stores');
    await phone.getByRole('link', { name: 'My orders' }).click();
    const order = phone.getByRole('article', { name: `Order ${paid.id.slice(-6)}` });
    await shows(order, 'This charge is disputed with your bank.');
    expect(await button(order, 'Ask for a refund').count()).toBe(0);
    const page = await phoneOf('operator', 'tests', '/disputes');
    await shows(rows(page, 'Disputes'), 'Needs response');
    await expectUsable(page, 'books-disputes');
    await rows(page, 'Disputes').getByRole('link').click();
    await shows(page, 'Until the bank decides');
    await support.decideDispute(dispute, 'lose');
    await shows(page, 'A dispute was lost.');
    await shows(page, 'A lost dispute.');
    await expectUsable(page, 'books-lost-dispute');
    await shows(order, 'Your bank gave you ₩2,000 back');
    await Promise.all([page.close(), phone.close()]);
  });

  test('each exception is repaired beside its transactions', async () => {
    const lost = newId();
    const charge = { amount: 9000, currency: 'krw', payment_method: 'pm_card_visa', confirm: true };
    await support.stripe.paymentIntents.create({ ...charge, metadata: { orderId: lost } });
    await support.stripe.transfers.create({ amount: 300, currency: 'krw', destination: 'acct_gone' });
    await support.control('adjustments', new URLSearchParams({ amount: '-700', description: 'Odd <b>one</b>' }));
    const page = await phoneOf('operator', 'tests', '/exceptions');
    await button(page, 'Reconcile now').dblclick();
    const odd = page.getByRole('region', { name: 'Money that nothing explains' });
    await shows(odd, 'Odd <b>one</b>');
    await button(page, 'Resolve').waitFor();
    await expectUsable(page, 'books-exceptions');

    await button(odd, 'Book to an account').click();
    await page.getByLabel('Account', { exact: true }).selectOption('Processor fees');
    await page.getByLabel('Reason').fill('A yearly fee');
    await send(page, 'Book amount');
    await button(page, 'Resolve').click();
    await page.getByLabel('Decision').selectOption('It paid for deliveries by gone');
    await send(page, 'Resolve transfer');
    await button(page, 'Refund').click();
    await send(page, 'Refund charge');
    await shows(page, 'There is no exception.');
    expect(await support.onCard(lost)).toEqual({ held: 0, charged: 0 });
    await support.reads('/api/settlement/riders/gone', { balance: -300, holdReason: null });
    await page.close();
  });

  test("hledger reads the journal by the documented rules, and its balances are the trial balance's", async () => {
    const page = await phoneOf('operator', 'tests', '/books');
    await shows(rows(page, 'Accounts').filter({ hasText: 'Store credits' }), '-₩713');
    await expectUsable(page, 'books-trial-balance');
    const folder = temporaryFolder();
    const [writeRules] = /^printf .*>journal\.csv\.rules$/m.exec(readFileSync('docs/payouts.md', 'utf8'));
    execFileSync('sh', ['-c', writeRules], { cwd: folder });
    writeFileSync(join(folder, 'journal.csv'), await download(page, 'Download journal'));

    const options = { cwd: folder, env: { ...process.env, LC_ALL: 'C.UTF-8' } };
    const report = execFileSync('hledger', ['-f', 'journal.csv', 'balance', '--no-total', '-O', 'csv'], options);
    const { accounts } = await operator.get('/api/settlement/trial-balance');
    const expected = accounts.filter(({ balance }) => balance !== 0).map(({ account, balance }) => [account, balance]);
    expect(expected.length).toBeGreaterThan(6);
    expect(Object.fromEntries(parse(report, { from: 2, cast: true }))).toEqual(Object.fromEntries(expected));

    await page.setViewportSize(DESKTOP);
    await page.getByLabel('From').fill('2020-01-01');
    await page.getByLabel('Up to').fill('2020-01-31');
    await shows(page, 'Debits are ₩0');
    await expectUsable(page, 'books-empty-period');
    await page.close();
  });
});
