import { readFile } from 'node:fs/promises';
import { readSecrets } from '@tiffin/data-folder';
import { databaseConfig, databaseName } from '@tiffin/kit';
import pg from 'pg';
import type { Locator, Page } from 'playwright-core';
import { eventually } from '../../support/eventually.ts';
import { DESKTOP, expectUsable, PHONE, startWebApp, switchRole, tabTo, type WebApp } from './browser.ts';
import { newStoreCase } from './new-store-case.ts';

const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

let app: WebApp;
let page: Page;
let operator: Awaited<ReturnType<WebApp['as']>>;

beforeAll(async () => {
  app = await startWebApp({ TIFFIN_RETRY_ATTEMPTS: '2', TIFFIN_RETRY_DELAY: '50ms', TIFFIN_RATE_LIMIT: '0' });
  operator = await app.as('operator', 'tests');
});
afterAll(() => app?.stop());
beforeEach(async () => {
  page = await app.signIn();
});
afterEach(async () => {
  await page.close();
  expect(app.faults.splice(0)).toEqual([]);
});

const short = (id: string) => id.slice(-6);
const press = (name: string, within: Page | Locator = page) =>
  within.getByRole('button', { name, exact: true }).click();
const follow = (name: string) => page.getByRole('link', { name, exact: true }).first().click();
const region = (name: string) => page.getByRole('region', { name, exact: true });
const row = (text: string) => page.getByRole('row').filter({ hasText: text });
const shows = (place: Page | Locator, text: string | RegExp) =>
  place.getByText(text, { exact: true }).first().waitFor();
const visit = (path: string) => page.goto(`${app.url}/#/operator${path}`);
const reads = (path: string, expected: object) =>
  eventually(async () => expect(await operator.get(path)).toMatchObject(expected));

async function place(changes: object = {}): Promise<string> {
  const customer = await app.as('customer', 'demo-customer');
  const { id } = await customer.post<{ id: string }>('/api/orders', {
    storeId: 'curry-house',
    lines: [{ itemId: 'dal', quantity: 1 }],
    address: '10 Demo Street',
    paymentMethod: 'pm_card_visa',
    ...changes,
  });
  await reads(`/api/settlement/orders/${id}`, { orderId: id });
  return id;
}

async function cooking(changes?: object): Promise<string> {
  const id = await place(changes);
  await reads(`/api/tickets/${id}`, { state: 'AWAITING_ACCEPTANCE' });
  await operator.post(`/api/tickets/${id}/accept`, { readyInMinutes: 60 });
  await operator.post(`/api/tickets/${id}/start`);
  await reads(`/api/payments/${id}`, { state: 'CAPTURED' });
  return id;
}

async function query(service: string, text: string): Promise<void> {
  const password = readSecrets(app.up.data).services[service].databasePassword;
  const name = databaseName(service);
  const client = new pg.Client(databaseConfig(app.up.part('postgres').url, { user: name, password, database: name }));
  await client.connect();
  await client.query(text).finally(() => client.end());
}

/** Makes a service's writes to a table fail where `condition` holds, until the returned function is called. */
async function breakWrites(service: string, table: string, condition: string) {
  await query(service, `alter table ${table} add constraint broken check (not (${condition})) not valid`);
  return () => query(service, `alter table ${table} drop constraint broken`);
}

async function hold(reason: string): Promise<void> {
  await press('Hold payout');
  await page.getByLabel('Reason for the hold').fill(reason);
  await page.keyboard.press('Enter');
  await shows(region('Settlement'), reason);
}

test('an order goes from checkout to payout through the four screens, and is then partly refunded', async () => {
  await follow('Demo Noodle Bar');
  await press('Add Miso ramen');
  await page.getByLabel('Phone').fill('010 5550 0100');
  await page.getByLabel('Note for the rider').fill('Ring twice');
  await press('Place order');
  await shows(page, 'Sent to store');
  const [{ id }] = (await operator.get<{ items: { id: string }[] }>('/api/orders')).items;

  await switchRole(page, 'store', 'noodle-bar');
  for (const step of ['Accept', 'Start cooking', 'Mark ready']) await press(step);
  await shows(page, /A rider picks it up/);

  await switchRole(page, 'rider');
  await page.getByRole('button', { name: /Go (on|off)line/ }).waitFor();
  if (await page.getByRole('button', { name: 'Go online' }).isVisible()) await press('Go online');
  await page.setViewportSize(PHONE);
  for (const text of ['010 5550 0100', 'Ring twice']) await shows(page.getByRole('article'), text);
  await expectUsable(page, 'rider');
  for (const step of ['Pick up', 'Hand over', 'Yes, it is delivered']) await press(step);
  await shows(page, `You delivered order ${short(id)}.`);
  await press('Go offline');
  await page.setViewportSize(DESKTOP);

  await switchRole(page, 'operator');
  await follow(`Order ${short(id)}`);
  await shows(region('Settlement'), 'Ready');
  await shows(region('Timeline'), 'Authorize card');
  const { net } = await operator.get<{ net: number }>(`/api/settlement/orders/${id}`);
  const paid = `₩${net.toLocaleString('en-US')}`;

  await follow('Payouts');
  await press('Start a run');
  await press('Pay now');
  await shows(row('noodle-bar').filter({ hasText: paid }), 'Paid');
  await follow('Orders');
  await shows(row(short(id)), 'Completed');
  await follow('Stores');
  await press('Top by payout');
  await shows(row('Demo Noodle Bar'), paid);
  await follow('Demo Noodle Bar');
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download CSV')]);
  expect(await readFile(await download.path(), 'utf8')).toContain(id);

  await operator.post(`/api/orders/${id}/refunds`, { reason: 'Cold', amount: 3000 });
  await follow(`Order ${short(id)}`);
  await press('Grant refund');
  await page.getByLabel('Whose fault').selectOption('store');
  await press('Yes, refund it');
  await shows(region('Ordered'), 'Succeeded');
  await shows(region('Payment'), '₩3,000');

  await operator.post(`/api/orders/${id}/refunds`, { reason: 'Late', amount: 2000 });
  await page.getByRole('button', { name: 'Deny refund' }).dblclick();
  await shows(page.getByRole('dialog'), 'Deny the refund of ₩2,000?');
  await reads(`/api/orders/${id}`, { refunds: [{ state: 'SUCCEEDED' }, { state: 'REQUESTED' }] });
  await press('Yes, deny it');
  await shows(region('Ordered'), 'Denied');
  await follow('Activity');
  await shows(row(`Granted a refund of ₩3,000 on order ${short(id)}`), 'Fault: store');
  await row(`Denied a refund of ₩2,000 on order ${short(id)}`)
    .getByRole('link')
    .waitFor();

  // By keyboard. The store has been paid, so it has nothing to give.
  await follow('Credits');
  await shows(page, 'No credit has been given.');
  await tabTo(page.getByRole('button', { name: 'Give a credit' }));
  await page.keyboard.press('Enter');
  for (const text of ['noodle-bar', 'demo-customer', '500', 'Late']) {
    await page.keyboard.press('Tab');
    await page.keyboard.type(text);
  }
  await page.keyboard.press('Enter');
  await shows(row('₩500'), 'Insufficient balance');
});

newStoreCase(() => ({ app, page }));

test('an order is cancelled while it cooks, and its fault is decided', async () => {
  const id = await cooking();
  await visit(`/orders/${id}`);
  await press('Cancel order');
  await page.getByLabel('Reason').fill(MARKUP);
  await press('Yes, cancel it');
  await shows(region('Cooking'), 'Wasted');
  await shows(region('Timeline'), `The operator demo-operator canceled it. They wrote: “${MARKUP}”`);
  await shows(region('Payment').locator('.badge'), 'Refunded');
  await shows(region('Timeline'), 'Release payment');

  await follow('Orders');
  await press('Held, at open stores, largest first');
  await shows(row(short(id)), 'Awaiting fault');
  await follow(`Order ${short(id)}`);
  await press('Decide fault');
  await page.getByLabel('Whose fault').selectOption('platform');
  await press('Decide for good');
  await shows(region('Settlement'), 'Ready');

  await follow('Activity');
  await shows(row(`Decided the fault of order ${short(id)}`), 'Fault: platform');
});

test("the timeline names a store's rejection, and the store's own words", async () => {
  const [rejected, canceled] = await Promise.all([place(), cooking()]);
  const store = await app.as('store', 'curry-house');
  await reads(`/api/tickets/${rejected}`, { state: 'AWAITING_ACCEPTANCE' });
  await store.post(`/api/tickets/${rejected}/reject`);
  await store.post(`/api/orders/${canceled}/cancel`, { reason: 'The oven broke' });
  await page.setViewportSize(PHONE);
  await visit(`/orders/${rejected}`);
  await shows(region('Timeline'), 'The store turned it down.');
  await visit(`/orders/${canceled}`);
  await shows(region('Timeline'), 'The store canceled it. They wrote: “The oven broke”');
  await press('Decide fault');
  await expectUsable(page, 'order-cause');
});

test('Activity tells of routes that it has no words for, and of what 0.1.0 recorded', async () => {
  const id = await place();
  await operator.put('/api/stores/curry-house/members/a%7Ccook', { role: 'staff' });
  await operator.put('/api/stores/curry-house/standing', { standing: 'active' });
  await operator.put('/api/coupons/TOLD', { amount: 1500, storeShareBp: 2500, uses: 10 });
  await query(
    'order',
    `insert into kit.operator_actions (operator, method, path, correlation_id)
     values ('earlier', 'POST', '/api/orders/${id}/refunds/${id}/decision', 'c1'), ('earlier', 'PUT', '/api/coupons/OLD', 'c2')`,
  );
  await visit('/activity');
  await shows(row('store curry-house, member a|cook'), 'Role: staff');
  await shows(row('Approve, suspend or reinstate a store: store curry-house'), 'Standing: active');
  await shows(row('Create or change a coupon: coupon TOLD'), /Amount: ₩1,500.*Store share: 25%/);
  await shows(row(`Decided a refund on order ${short(id)}`), 'earlier');
  await shows(row('PUT /api/coupons/OLD'), 'earlier');
  await expectUsable(page, 'activity');
  await page.setViewportSize(PHONE);
  await expectUsable(page, 'activity-phone');
});

test('the timeline shows a refusal and each compensation', async () => {
  await visit(`/orders/${await place({ paymentMethod: 'pm_card_chargeDeclined' })}`);
  for (const text of [
    'Compensated',
    /^Refused: /,
    'Undo: create ticket',
    'Undo: create order',
    'Rejected: card declined.',
  ]) {
    await shows(region('Timeline'), text);
  }
});

test('a dead letter is read, fails again, and is replayed once its cause is fixed', async () => {
  const id = await place();
  await reads(`/api/orders/${id}`, { state: 'APPROVED' });
  const mend = await breakWrites('settlement', 'settlements', `order_id = '${id}'`);
  await operator.post(`/api/orders/${id}/cancel`);

  await visit('/dead-letters');
  const letter = page.getByRole('region').filter({ hasText: short(id) });
  await shows(letter, /violates check constraint/);
  await letter.getByText('Body').click();
  await shows(letter.locator('pre'), new RegExp(id));
  await press('Discard', letter);
  await press('Go back');
  await press('Replay', letter);
  await shows(letter, 'Failed again');

  await mend();
  await press('Replay', letter);
  await shows(page, /^Replayed /);
  await shows(page, 'There are no dead letters.');
  await reads(`/api/settlement/orders/${id}`, { state: 'CANCELED' });
});

test('Health leads to a dead letter, which fails again and is not called replayed once a colleague discards it', async () => {
  const id = crypto.randomUUID();
  await query(
    'kitchen',
    `insert into kit.parked (id, topic, key, body, fault, error, attempts, dead)
     values ('${id}', 'tiffin.kitchen.commands', 'garbage', '{', 'unreadable', 'Not JSON', 1, true)`,
  );
  await page.setViewportSize(PHONE);
  await visit('/health');
  await shows(region('Needs attention'), /^1 dead letter in kitchen\./);
  await follow('Open Dead letters');
  await press('Replay');
  await shows(page, 'Failed again');
  await operator.post(`/api/dead-letters/kitchen/${id}/discard`);
  await shows(page, 'tests discarded a message for garbage in kitchen. It was not applied.');
  expect(await page.locator('.note.good').count()).toBe(0);
  await expectUsable(page, 'dead-letter-discarded');
});

test('Health shows a frozen processor and a held call, and is clean only while everything answers', async () => {
  const attention = region('Needs attention');
  await page.setViewportSize(PHONE);
  const { pid } = app.up.part('sandbox');
  process.kill(pid, 'SIGSTOP');
  try {
    const id = await place();
    await eventually(async () => {
      await query(
        'payment',
        `update kit.outside_calls set created_at = now() - interval '11 seconds' where key = '${id}'`,
      );
      expect((await operator.get('/api/outside-calls/payment?olderThanSeconds=10')).items).toMatchObject([{ key: id }]);
    });
    await visit('/health');
    await shows(attention, /^1 outside call of payment hangs or keeps failing/);
    await query('payment', `update kit.outside_calls set held_because = 'Stripe answered 500.' where key = '${id}'`);
    await page.reload();
    await shows(attention, /^1 outside call of payment is held/);
    await expectUsable(page, 'health-frozen');
    await press('Release', row(short(id)));
    await press('Release call');
    await reads('/api/outside-calls/payment?olderThanSeconds=10', { items: [{ held: false, round: 2 }] });
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await shows(attention, /^Nothing needs an operator\./);

  await page.context().setOffline(true);
  await shows(attention, /^No answer from /);
  expect(await attention.locator('.good').count()).toBe(0);
});

test("markup in a store's name, a note and a reason shows as text, and fits a phone", async () => {
  await page.setViewportSize(PHONE);
  const storeId = 'odd|100%#store';
  const path = `/api/stores/${encodeURIComponent(storeId)}`;
  await operator.put(path, { name: MARKUP, address: '3 Demo Street', deliveryFee: 0, open: true });
  await operator.put(`${path}/menu`, { items: [{ id: 'dal', name: MARKUP, price: 1000 }] });
  const id = await place({ storeId, note: `Note ${MARKUP}` });
  async function isText(place: Locator, text: string): Promise<void> {
    await shows(place, text);
    expect(await page.locator('main img, main b').count()).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
  }

  await visit('/orders');
  await isText(page.getByRole('table'), MARKUP);
  await follow(`Order ${short(id)}`);
  await hold(`Hold ${MARKUP}`);
  await isText(region('Ordered'), `Note ${MARKUP}`);
  await press('Release hold');
  await press('Yes, release it');
  await shows(region('Settlement'), 'Open');
  await follow(MARKUP);
  await isText(page.getByRole('heading', { level: 1 }), MARKUP);
});

test('a change is marked as on its way while the read model is held back, whatever the browser’s clock says', async () => {
  await page.clock.setSystemTime('2001-01-01');
  const id = await place();
  await reads(`/api/orders/${id}`, { state: 'APPROVED' });
  const mend = await breakWrites('backoffice', 'orders', `order_id = '${id}' and settlement = 'HOLD'`);
  await visit(`/orders/${id}`);
  await hold('Check the address');

  await follow('Orders');
  await shows(page, /This list is waiting for settlement/);
  await page.reload();
  await shows(row(short(id)), 'Change on its way');
  await shows(row(short(id)), 'Open');
  await press('Held, at open stores, largest first');
  await shows(page, new RegExp(`on their way to this list:${short(id)}`));

  await mend();
  await follow('Dead letters');
  await press('Replay');
  await shows(page, /^Replayed /);
  await follow('Orders');
  await shows(row(short(id)), 'Hold');
  await page
    .getByText(/on (its|their) way/)
    .first()
    .waitFor({ state: 'detached' });
});

test('a cancel that is only accepted stays marked, though the list is fresh', async () => {
  const id = await cooking();
  await visit(`/orders/${id}`);
  const mend = await breakWrites('kitchen', 'tickets', `order_id = '${id}' and state = 'WASTED'`);
  await press('Cancel order');
  await press('Yes, cancel it');
  await shows(region('Timeline'), 'Waiting for an answer');
  await shows(region('Cooking'), 'Change on its way');
  const wellAfter = Date.now() + 2000;

  await follow('Health');
  await page.getByLabel('Running for').selectOption('0');
  await shows(row(short(id)), 'Cancel ticket');
  await follow('Orders');
  await page.waitForResponse(
    async (answer) => answer.url().endsWith('/backoffice/orders') && Date.parse((await answer.json()).asOf) > wellAfter,
  );
  await shows(row(short(id)), 'Change on its way');

  // A dead letter that a saga waits for is tried again by itself.
  await mend();
  await shows(row(short(id)), 'Wasted');
  await row(short(id)).getByText('Change on its way').waitFor({ state: 'detached' });
});

// The embedded stack is one process, so here the browser is given the answers of a stack whose payment service is down.
test('one service that is down leaves a marked gap, and the rest of the page', async () => {
  const id = await place();
  await page.route('**/api/*/payment*', (route) => route.fulfill({ status: 503, json: { detail: 'It is down.' } }));
  await page.route(`**/api/backoffice/orders/${id}`, async (route) => {
    const detail = await operator.get<object>(`/api/backoffice/orders/${id}`);
    await route.fulfill({ json: { ...detail, payment: null, unavailable: ['payment'] } });
  });
  await visit(`/orders/${id}`);
  await shows(region('Payment'), /The payment service is not answering/);
  await shows(region('Cooking'), 'Awaiting acceptance');

  await page.route('**/api/backoffice/**', (route) => route.fulfill({ status: 503, json: { detail: 'It is down.' } }));
  await page.reload();
  await shows(region('Payment').locator('.badge'), 'Authorized');

  await follow('Activity');
  await shows(page, /No answer from payment\./);
  await page.getByRole('table').waitFor();
  await page.route('**/api/vitals/-', (route) => route.fulfill({ status: 503, json: { detail: 'One is down.' } }));
  await follow('Health');
  await shows(region('Needs attention'), /^No answer from payment\./);
  await shows(region('Needs attention'), /^A service has yet to answer the gateway\. One is down\./);
  await shows(page.getByRole('figure').filter({ hasText: 'Compensations' }), /\d+ in all/);
});
