import type { Locator, Page } from 'playwright-core';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { DESKTOP, expectUsable, PHONE, startWebApp, type WebApp } from './browser.ts';
import { directoryCases } from './directory-cases.ts';

describeWith(['chromium'])("the operator's dispatch", () => {
  let app: WebApp;
  let page: Page;
  let support, operator, reads, shop;
  beforeAll(async () => {
    app = await startWebApp({ TIFFIN_LATE_AFTER: '1s', TIFFIN_RATE_LIMIT: '0' });
    process.env.TIFFIN_TEST_EMBEDDED = app.up.data;
    for (const name of ['card-processor', 'lifecycle', 'settlement', 'stack']) {
      support = { ...support, ...(await import(`../../support/${name}.ts`)) };
    }
    ({ operator, reads } = support);
    shop = await support.shopWithTerms({ stock: 100 });
    page = await app.signIn();
  });
  afterEach(async () => {
    await page.goto('about:blank');
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    // Riders are shared, so none may be left to take the next test's orders.
    const { items } = await operator.get('/api/riders?available=true');
    for (const { id } of items) await operator.put(`/api/riders/${id}`, { available: false });
    expect(app.faults.splice(0)).toEqual([]);
  });
  afterAll(() => app?.stop());

  const short = (id: string) => id.slice(-6);
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const row = (list: string, text: string) => region(list).getByRole('row').filter({ hasText: text });
  const dialog = () => page.getByRole('dialog').last();
  const button = (name: string, within: Page | Locator = page) => within.getByRole('button', { name, exact: true });
  const press = (name: string, within?: Locator) => button(name, within).click();
  const shows = (place: Page | Locator, text: string | RegExp) => place.getByText(text).first().waitFor();

  async function visit(path: string, viewport = DESKTOP): Promise<void> {
    await page.setViewportSize(viewport);
    await page.goto(`${app.url}/#/operator${path}`);
  }

  async function confirm(name: string): Promise<void> {
    await press(name, dialog());
    await button(name).waitFor({ state: 'detached' });
  }

  /** With one rider online, where `support.onTheWay` may bring more than a page of them. */
  async function pickedUp(id: string) {
    const rider = support.as('rider', support.unique('rider'));
    await rider.put(`/api/riders/${rider.id}`, { available: true });
    await reads(`/api/deliveries/${id}`, { riderId: rider.id });
    await rider.post(`/api/deliveries/${id}/pickup`);
    await reads(`/api/orders/${id}`, { stage: 'on_the_way' });
    return { id, rider };
  }

  async function late(changes?): Promise<string> {
    const { id } = await support.accepted(shop, changes, 0);
    await reads(`/api/orders/${id}`, { late: true });
    return id;
  }

  /** Lets the store offer pickup, and gives a checkout's changes for it. */
  async function forPickup() {
    const pickup = { fulfilment: 'pickup', address: undefined };
    await shop.store.put(`/api/stores/${shop.store.id}`, { ...shop.profile, pickup: true });
    await eventually(async () =>
      expect(await shop.customer.post('/api/quotes', shop.checkout(pickup))).toMatchObject({ problems: [] }),
    );
    return pickup;
  }

  describe('and lists', () => directoryCases(() => ({ app, page, support })));

  test('food is handed to another rider, fails, and is resolved with a lower pay, on a phone', async () => {
    const { id, rider } = await pickedUp((await support.ready(shop)).id);
    await operator.put('/api/riders/relief', { available: true });
    await visit('/dispatch', PHONE);
    await shows(row('Riders', rider.id), 'Busy');
    await shows(row('Riders', 'relief'), 'Free');
    await row('On the way', short(id)).scrollIntoViewIfNeeded();
    await expectUsable(page, 'dispatch-phone');

    await press('Assign rider', row('On the way', short(id)));
    await shows(dialog(), 'A handover pays both riders, ₩3,000 each.');
    await dialog().getByLabel('Rider ID').fill('nobody');
    await press('Assign', dialog());
    await shows(dialog(), 'There is no rider nobody.');
    await dialog().getByLabel('Rider ID').fill('relief');
    await expectUsable(page, 'dispatch-handover');
    await confirm('Assign');
    await reads(`/api/deliveries/${id}`, { state: 'PICKED_UP', riderId: 'relief' });

    await press('Mark failed', row('On the way', short(id)));
    await dialog().getByLabel('Reason').selectOption('rider_unreachable');
    await confirm('Yes, it failed');
    await support.settles(id, { holds: ['awaiting_fault'] });
    await shows(row('Failed deliveries and pickups', short(id)), 'Rider unreachable');
    await visit('/health', PHONE);
    await shows(page, '1 order needs an operator.');

    await visit(`/orders/${id}`, PHONE);
    await shows(region('Delivery'), /^Failed$/);
    await shows(row('Riders', rider.id), 'Handed the food to another rider');
    await shows(region('Settlement'), 'Awaiting fault');
    expect(await button('Decide fault').or(button('Cancel order')).count()).toBe(0);
    await press('Resolve');
    await shows(dialog(), 'The store earns nothing. It bears the rider’s pay');
    await dialog().getByLabel('The store’s').check();
    await dialog().getByLabel('Lower pay').fill('1000');
    await expectUsable(page, 'dispatch-resolve');
    await button('Resolve order').dblclick();
    await support.settles(id, { state: 'CANCELED', fault: 'store', riderPay: 1000 });

    await page.reload();
    await shows(page, 'Resolved as the store’s fault');
    await shows(region('Settlement'), '₩1,000');
    await page.setViewportSize(DESKTOP);
    await expectUsable(page, 'dispatch-order');
    await visit(`/stores/${shop.store.id}`);
    await shows(row('Statement', 'Rider’s pay'), '-₩1,000');
    await visit('/health');
    await shows(page, 'Nothing needs an operator.');
  });

  test('a row that leaves its list keeps its place while the operator is at work', async () => {
    const [first, second] = [await late(), await late()];
    await visit('/dispatch');
    for (const id of [first, second]) await row('Waiting for a rider', short(id)).waitFor();
    const cancel = (id) => button('Cancel order', row('Late orders', short(id)));
    await cancel(second).waitFor();
    await expectUsable(page, 'dispatch-desk');
    await cancel(first).click();
    await shows(dialog(), `Cancel order ${short(first)}?`);
    const place = await cancel(second).boundingBox();

    await shop.customer.post(`/api/orders/${first}/cancel`, {});
    await shows(row('Late orders', short(first)), 'Moved on');
    await shows(row('Waiting for a rider', short(first)), 'Moved on');
    expect(await cancel(second).boundingBox()).toEqual(place);
    expect(await cancel(first).count()).toBe(0);
    await expectUsable(page, 'dispatch-paused');
    await press('Go back');
    await row('Late orders', short(first)).waitFor({ state: 'detached' });

    await cancel(second).click();
    await confirm('Yes, cancel it');
    await reads(`/api/orders/${second}`, { state: 'CANCELED', reasonCode: 'canceled_by_operator' });
    await visit(`/orders/${first}`);
    for (const text of ['Cancel late order', 'Cancel delivery']) await shows(region('Timeline'), text);
  });

  test('a pickup order that nobody collects is resolved from the board, through a lost connection', async () => {
    const id = await late(await forPickup());
    await visit(`/orders/${id}`);
    for (const text of [/^Late$/, 'Expected ready']) await shows(page, text);
    for (const step of ['start', 'ready']) await shop.store.post(`/api/tickets/${id}/${step}`);
    await visit('/dispatch');
    await press('Mark not collected', row('Uncollected orders', short(id)));
    await confirm('Yes, stop waiting');

    await press('Resolve', row('Failed deliveries and pickups', short(id)));
    await dialog().getByLabel('The customer’s').check();
    expect(await dialog().innerText()).not.toContain('rider');
    await page.route('**/resolve', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press('Resolve order');
    await shows(dialog(), 'Tiffin cannot be reached.');
    await confirm('Resolve order');
    await support.settles(id, { state: 'READY', fault: 'customer' });
  });

  test('a late order gets a rider before pickup, and its failure is the platform’s fault', async () => {
    const id = await late();
    await operator.put('/api/riders/first', { available: true });
    await reads(`/api/deliveries/${id}`, { riderId: 'first' });
    await operator.put('/api/riders/second', { available: true });
    await visit(`/orders/${id}`, PHONE);
    await press('Assign rider');
    await shows(dialog(), 'first has not picked it up, and loses the job without pay.');
    await dialog().getByLabel('Rider ID').fill('second');
    await expectUsable(page, 'dispatch-assign');
    await confirm('Assign');
    await reads(`/api/deliveries/${id}`, { state: 'ASSIGNED', riderId: 'second' });

    for (const step of ['start', 'ready']) await shop.store.post(`/api/tickets/${id}/${step}`);
    await operator.post(`/api/deliveries/${id}/pickup`);
    await operator.post(`/api/deliveries/${id}/fail`, { reason: 'food_damaged' });
    await press('Resolve');
    await dialog().getByLabel('The platform’s').check();
    await expectUsable(page, 'dispatch-resolve-platform');
    await confirm('Resolve order');
    await support.settles(id, { fault: 'platform', riderPay: 3000 });
  });

  test('a removal that may have been refunded by hand is not called a failure, and the pickup is collected', async () => {
    const { id, lines } = await support.accepted(shop, await forPickup(), 0);
    await shop.store.post(`/api/tickets/${id}/start`);
    await eventually(() => support.refundByHand(id, 10_000));
    await reads(`/api/orders/${id}`, { refunded: 10_000 });
    await shop.store.post(`/api/tickets/${id}/remove-lines`, { lines: [{ lineId: lines[0].lineId, quantity: 1 }] });
    await visit(`/orders/${id}`, PHONE);
    await shows(page, 'A refund of that amount was made at the processor');
    await press('Do not send');
    await shows(dialog(), 'The refund that was made at the processor stands for these items.');
    await expectUsable(page, 'dispatch-removal-held');
    await confirm('Deny refund');

    await shop.store.post(`/api/tickets/${id}/ready`);
    await visit('/dispatch');
    await press('Mark collected', row('Uncollected orders', short(id)));
    await confirm('Yes, it was collected');
    await reads(`/api/orders/${id}`, { stage: 'delivered', refunded: 10_000 });
  });

  test("a removal's refund is sent again, and wasted food's rider gets no pay", async () => {
    const { id, lines } = await support.cooking(shop, { lines: [{ itemId: 'tea', quantity: 2 }] });
    const states = (...all) => reads(`/api/orders/${id}`, { refunds: all.map((state) => ({ state })) });
    await shop.store.post(`/api/tickets/${id}/remove-lines`, { lines: [{ lineId: lines[0].lineId, quantity: 1 }] });
    await states('SUCCEEDED');
    await support.control(`refunds/${(await support.refundsOf(id))[0].id}/fail`);
    await visit(`/orders/${id}`);
    await shows(region('Ordered'), 'Removed by the store');
    await button('Send again').waitFor();
    await expectUsable(page, 'dispatch-removal');
    await press('Send again');
    await confirm('Send refund');
    await states('FAILED', 'SUCCEEDED');

    await shop.store.post(`/api/tickets/${id}/ready`);
    await pickedUp(id);
    await support.settles(id, { riderPay: 3000 });
    await shop.store.post(`/api/orders/${id}/cancel`, {});
    await press('Decide fault');
    await page.getByLabel('Lower pay').fill('0');
    await page.getByLabel('Whose fault').selectOption('platform');
    await confirm('Decide for good');
    await support.settles(id, { fault: 'platform', riderPay: 0 });
  });

  test("a silent rider's delivery is completed while the order service hangs", async () => {
    const { id, rider } = await pickedUp((await support.ready(shop)).id);
    await visit('/dispatch');
    await shows(region('Late orders'), 'No order is late.');
    // The embedded stack is one process, so the browser is given the silence of one service.
    let answerAgain;
    const silence = new Promise((resolve) => (answerAgain = resolve));
    await page.route('**/api/order-queue*', (route) => silence.then(() => route.continue()).catch(() => {}));
    await shows(region('Late orders'), /^No answer since /);
    await shows(region('Late orders'), 'This list is out of date');
    expect(await region('Late orders').innerText()).not.toContain('No order is late.');
    await expectUsable(page, 'dispatch-stale');

    await press('Take offline', row('Riders', rider.id));
    await confirm('Yes, take them offline');
    // With animations stopped, the dialog's first second lasts until the stray tap has come.
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Animation.setPlaybackRate', { playbackRate: 0 });
    await press('Mark delivered', row('On the way', short(id)));
    await button('Yes, it was delivered').click({ force: true });
    await devTools.send('Animation.setPlaybackRate', { playbackRate: 1 });
    await button('Yes, it was delivered').click({ trial: true });
    expect(await operator.get(`/api/deliveries/${id}`)).toMatchObject({ state: 'PICKED_UP' });
    await confirm('Yes, it was delivered');
    await reads(`/api/orders/${id}`, { stage: 'delivered' });
    await reads(`/api/riders/${rider.id}`, { available: false, orderId: null });
    answerAgain();
    await region('Late orders').getByRole('alert').waitFor({ state: 'detached' });
  });

  // Last, since these deliveries have no orders and never end.
  test('2,000 riders and 5,000 waiting deliveries are read a page at a time', async () => {
    await support.sql(
      'delivery',
      `insert into riders (id, available) select 'many-' || n, false from generate_series(1000, 2999) as n;
       insert into deliveries (order_id, version, changed_at, state, due_at, ready_at, food_ready, store_late, relieved)
       select ('00000000-0000-7000-8000-00000010' || n)::uuid, 1, now(), 'WAITING', now() + interval '45 min',
              now() + interval '1 hour', false, false, '{}' from generate_series(1000, 5999) as n`,
    );
    const paths = new Set();
    page.on('request', (request) => paths.add(new URL(request.url()).pathname));
    await visit('/dispatch');
    await row('Waiting for a rider', '101009').waitFor();
    await press('Next', region('Waiting for a rider'));
    await row('Waiting for a rider', '101019').waitFor();
    await press('Offline');
    await row('Riders', 'many-1000').waitFor();
    for (const list of ['Waiting for a rider', 'Riders'])
      expect(await region(list).locator('tbody tr').count()).toBe(10);
    expect([...paths].filter((path) => /^\/api\/(deliveries|riders|orders|stores)\//.test(path))).toEqual([]);
    await expectUsable(page, 'dispatch-many');

    await operator.put('/api/riders/many-2999', { available: true });
    await press('Assign rider', row('Waiting for a rider', '101010'));
    await shows(dialog(), 'Free now: many-2999.');
    await press('Go back');
    await page.getByLabel('ID of the rider to find').fill('many-2999');
    await press('Find');
    await press('Take offline', dialog());
    await confirm('Yes, take them offline');
    await shows(dialog(), /^Offline$/);
  });
});
