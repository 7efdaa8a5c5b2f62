import { mintToken } from '@tiffin/data-folder';
import type { Locator, Page } from 'playwright-core';
import { Webhook } from 'standardwebhooks';
import { boardOf, withCancellations, withTicket } from '../../../web/src/store/tickets/board.ts';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { answering, startReceiver } from '../../support/webhook-receiver.ts';
import { lossyLink } from '../connections/lossy-link.ts';
import { expectUsable, SMALL_PHONE, startWebApp, switchRole, untilClicked, type WebApp } from './browser.ts';

const TABLET = { width: 1024, height: 768 };
const PICKUP = { fulfilment: 'pickup', address: undefined };

test('older news neither hides a cancellation nor brings back one that is acknowledged', () => {
  const cooking = { orderId: 'a', state: 'COOKING', unacknowledged: false };
  const canceled = { orderId: 'a', state: 'WASTED', unacknowledged: true };
  const listed = withCancellations(new Map(), [canceled]);
  expect(boardOf(withTicket(listed, cooking))).toEqual([canceled]);

  for (const seen of [withTicket(listed, { ...canceled, unacknowledged: false }), withCancellations(listed, [])]) {
    expect(boardOf(seen)).toEqual([]);
    expect([cooking, canceled].flatMap((older) => boardOf(withTicket(seen, older)))).toEqual([]);
    expect(boardOf(withCancellations(seen, [canceled]))).toEqual([]);
  }
});

describeWith(['chromium'])("a store's tablet", () => {
  let app: WebApp;
  let page: Page;
  let support, reads, shop;
  /** The last part of the path of each POST that a tablet has sent. */
  let sent: string[];
  const opened: Page[] = [];

  beforeAll(async () => {
    app = await startWebApp({ TIFFIN_RATE_LIMIT: '0', TIFFIN_WEBHOOK_ALLOW: '127.0.0.1' });
    process.env.TIFFIN_TEST_EMBEDDED = app.up.data;
    for (const name of ['lifecycle', 'settlement', 'stack']) {
      support = { ...support, ...(await import(`../../support/${name}.ts`)) };
    }
    ({ reads } = support);
  });
  beforeEach(async () => {
    shop = await support.shopWithTerms();
    await shop.store.put(`/api/stores/${shop.store.id}`, { ...shop.profile, pickup: true });
    sent = [];
  });
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((it) => it.close()));
    expect(app.faults.splice(0)).toEqual([]);
  });
  afterAll(() => app?.stop());

  const button = (name: string, within: Page | Locator = page) => within.getByRole('button', { name, exact: true });
  const press = (name: string, within?: Page | Locator) => button(name, within).click();
  const card = ({ id }, on = page) => on.getByRole('article', { name: `Ticket ${id.slice(-6)}` });
  const tab = (name: string) => page.getByRole('navigation', { name: 'Store' }).getByRole('link', { name });
  const shows = (text: string | RegExp, place: Page | Locator = page) => place.getByText(text).first().waitFor();
  const goes = (what: Locator) => what.waitFor({ state: 'detached' });
  const hasTitle = (title: string) => eventually(async () => expect(await page.title()).toBe(title));
  const cancel = async ({ id }) => {
    await support.operator.post(`/api/orders/${id}/cancel`, {});
    await reads(`/api/tickets/${id}`, { unacknowledged: true });
  };

  async function openTablet({ viewport = TABLET, url = app.url, script = '', subject = '' } = {}): Promise<Page> {
    const tablet = await app.newPage({ viewport, hasTouch: true });
    opened.push(tablet);
    tablet.on('request', (request) => request.method() === 'POST' && sent.push(request.url().split('/').at(-1)));
    if (script) await tablet.addInitScript(script);
    await tablet.goto(`${url}/#/store`);
    await tablet.getByText('Use a token').click();
    await tablet
      .getByLabel('Token', { exact: true })
      .fill(await mintToken(app.up.data, 'store', subject || shop.store.id));
    await press('Sign in with the token', tablet);
    await (subject ? button('Sign out', tablet).waitFor() : shows('In the kitchen', tablet));
    return tablet;
  }

  async function middleOf(target: Locator): Promise<[number, number]> {
    await target.click({ trial: true });
    const { x, y, width, height } = await target.boundingBox();
    return [x + width / 2, y + height / 2];
  }

  const holdClock = () => page.evaluate('window.held = performance.now(); performance.now = () => held; 0');
  const releaseClock = () => page.evaluate('delete performance.now');

  const tapAt = (x: number, y: number) => untilClicked(page, () => page.touchscreen.tap(x, y));

  async function tapNow(target: Locator): Promise<void> {
    const { x, y, width, height } = await target.boundingBox();
    await tapAt(x + width / 2, y + height / 2);
  }

  /**
   * Taps, waits for what that changes, and taps again 0.6 s later by the page's clock, which stands still meanwhile.
   * The second tap is on `next`, as if that had come under the finger.
   */
  async function tapTwice(first: Locator, change: () => Promise<unknown>, next: Locator): Promise<void> {
    const point = await middleOf(first);
    await holdClock();
    await tapAt(...point);
    await change();
    await page.evaluate('held += 600');
    await tapNow(next);
    await releaseClock();
  }

  test('a second tap does nothing, to the same ticket or to the one that slides into its place', async () => {
    const [first, second, third] = [await shop.approved(), await shop.approved(), await shop.approved()];
    page = await openTablet();
    await card(third).waitFor();
    await expectUsable(page, 'tablet-new');

    const yes = button('Yes, reject it');
    await tapTwice(button('Reject', card(first)), () => yes.waitFor(), yes);
    await expectUsable(page, 'tablet-reject');
    await tapTwice(yes, () => goes(card(first)), button('Accept', card(second)));

    const [accept, start, ready] = ['Accept', 'Start cooking', 'Mark ready'].map((it) => button(it, card(second)));
    const isIdle = (step: Locator) => step.waitFor().then(() => goes(page.locator('.spinner')));
    await tapTwice(accept, () => isIdle(start), start);
    await tapTwice(start, () => isIdle(ready), ready);
    const place = await middleOf(button('Accept', card(third)));
    await tapTwice(ready, () => shows('A rider picks it up'), button('Cancel order', card(second)));
    expect(await middleOf(button('Accept', card(third)))).toEqual(place);
    expect(await page.getByRole('dialog').count()).toBe(0);
    expect(sent).toEqual(['reject', 'accept', 'start', 'ready']);

    for (const each of await page.getByRole('main').getByRole('button').all())
      expect((await each.boundingBox()).height).toBeGreaterThanOrEqual(48);

    // A card can also leave by itself, just as the finger comes down.
    const rider = await support.riderOf(second.id);
    await holdClock();
    await rider.post(`/api/deliveries/${second.id}/pickup`);
    await goes(card(second));
    await tapNow(button('Accept'));
    await releaseClock();
    await button('Accept').click({ trial: true });
    expect(sent).toHaveLength(4);
  });

  test('a cancellation stays through another tab and a reload, until one tablet acknowledges it', async () => {
    const [first, second] = [await support.cooking(shop), await support.accepted(shop)];
    page = await openTablet({ viewport: SMALL_PHONE });
    await tab('Stock').click();
    await cancel(first);
    await shows(`Canceled: order ${first.id.slice(-6)}`);
    await hasTitle('1 canceled · Store · Tiffin');
    await page.getByRole('link', { name: 'Acknowledge it' }).click();
    await shows('Stop cooking', card(first));

    // The second is cancelled when the list has been read, and before the tablet has its answer.
    await page.route(
      '**/api/tickets?*',
      async (route) => {
        const response = await route.fetch();
        await cancel(second);
        await route.fulfill({ response });
      },
      { times: 1 },
    );
    await page.reload();
    await shows('Stop cooking', card(first));
    await shows('Do not cook this order', card(second));
    await expectUsable(page, 'tablet-canceled');

    const other = await openTablet();
    await card(second, other).waitFor();
    await press('Acknowledge', card(first, other));
    await goes(card(first));
    await page.reload();
    await card(second).waitFor();
    expect(await card(first).count()).toBe(0);
    await press('Acknowledge');
    await goes(card(second, other));
    await hasTitle('Store · Tiffin');
  });

  test('an order is delayed, loses an item once through a lost answer, and is cancelled with its last', async () => {
    const lines = [
      { itemId: 'rice', quantity: 1, note: 'No salt' },
      { itemId: 'tea', quantity: 3 },
    ];
    const order = await support.cooking(shop, { lines });
    const path = `/api/tickets/${order.id}`;
    page = await openTablet({ viewport: SMALL_PHONE });
    await press('Delay');
    await page.getByLabel('Ready in, from now').selectOption('60');
    await press('Set the new time');
    await goes(page.getByRole('dialog'));
    const { readyAt } = await shop.store.get(path);
    expect(Date.parse(readyAt) - Date.parse(order.expectedAt)).toBeGreaterThan(49 * 60_000);

    const other = await openTablet();
    // With the stream's events held back, the tablet cannot know that its first attempt went through.
    await page.addInitScript(`{
      const { pipeTo } = ReadableStream.prototype;
      const transform = (chunk, out) => out.enqueue(window.isDeaf ? ':\\n' : chunk);
      ReadableStream.prototype.pipeTo = function (sink) {
        return pipeTo.call(this.pipeThrough(new TransformStream({ transform })), sink);
      };
    }`);
    await page.reload();
    await press('Remove items');
    await page.evaluate('window.isDeaf = true');
    await shows('Removing the last item cancels the order.');
    await page.getByLabel('3 × Tea').selectOption('1');
    await page.route('**/remove-lines', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press('Remove and refund');
    await shows('Tiffin cannot be reached.');
    await press('Remove and refund');
    await goes(page.getByRole('dialog'));
    await page.evaluate('window.isDeaf = false');
    expect(sent).toEqual(['delay', 'remove-lines', 'remove-lines']);
    expect(await shop.store.get(path)).toMatchObject({ removedLines: [{ name: 'Tea', quantity: 1 }] });
    await shows(/1 × Tea\s*Removed/, card(order, other));
    await card(order).scrollIntoViewIfNeeded();
    await expectUsable(page, 'tablet-removed');

    await press('Remove items');
    await page.getByLabel('1 × Rice').selectOption('1');
    await page.getByLabel('2 × Tea').selectOption('2');
    await shows('this cancels the whole order');
    await expectUsable(page, 'tablet-remove-all');
    await press('Remove all and cancel');
    await button('Acknowledge').waitFor();
    await reads(`/api/orders/${order.id}`, { state: 'CANCELED', reasonCode: 'canceled_by_store' });
  });

  test('the store cancels one order, and stops waiting for the customer of another', async () => {
    const [first, second] = [await support.accepted(shop), await support.ready(shop, PICKUP)];
    page = await openTablet();
    await card(second).waitFor();
    await expectUsable(page, 'tablet-accepted');
    await press('Not collected', card(second));
    await press('Yes, nobody came');
    await goes(card(second));
    await reads(`/api/orders/${second.id}`, { stage: 'undelivered' });

    await press('Cancel order', card(first));
    await press('Yes, cancel it');
    await shows('Do not cook this order', card(first));
    await reads(`/api/orders/${first.id}`, { state: 'CANCELED', reasonCode: 'canceled_by_store' });
  });

  test('new orders ring, are counted and change the title on another tab, and missing three closes the store', async () => {
    // The driver's scripts count as a touch, so this holds the sound back as a browser does, until a real one.
    const script = `
      window.notes = 0;
      const { start } = OscillatorNode.prototype;
      OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
      window.AudioContext = class extends AudioContext {
        constructor() { super(); this.suspend(); }
      };`;
    page = await openTablet({ viewport: SMALL_PHONE, script });
    await button('Sound off: turn on').waitFor();
    await expectUsable(page, 'tablet-sound-off');
    await tab('Statement').click();
    await button('Test the sound').waitFor();
    expect(await page.evaluate('notes')).toBe(0);

    const orders = [await shop.approved()];
    await shows('1 new', tab('Tickets'));
    await hasTitle('(1) New order · Store · Tiffin');
    await eventually(async () => expect(await page.evaluate('notes')).toBeGreaterThan(0));
    orders.push(await shop.approved(), await shop.approved());
    await shows('3 new', tab('Tickets'));
    await tab('Profile').click();
    await page.getByLabel('Store name').waitFor();
    await hasTitle('(3) New orders · Store · Tiffin');
    await expectUsable(page, 'tablet-count');

    const ids = [orders.map(({ id }) => id)];
    await support.sql(
      'kitchen',
      `update tickets set accept_by = now() - interval '1 min' where order_id = any($1)`,
      ids,
    );
    await support.sql('kitchen', 'update kit.timers set fire_at = now() where id = any($1)', ids);
    await shows('Tiffin has closed your store');
    await hasTitle('3 canceled · Store closed · Store · Tiffin');
    await expectUsable(page, 'tablet-closed');
    await press('Open the store again');
    await goes(page.getByText('Tiffin has closed your store'));
    await reads(`/api/stores/${shop.store.id}`, { open: true, closedReason: null });
  });

  test('a network that falls silent shows, and its errors go when it is back', async () => {
    const link = await lossyLink(Number(new URL(app.url).port));
    const url = `http://127.0.0.1:${link.port}`;
    try {
      const [first, second] = [await support.accepted(shop), await shop.approved()];
      const visitor = await app.newPage({ viewport: SMALL_PHONE });
      opened.push(visitor);
      await visitor.goto(url);
      await shows('Demo Curry House', visitor);
      page = await openTablet({ url });
      await page.route('**/accept', (route) => route.abort());
      await press('Accept', card(second));
      await shows('Tiffin cannot be reached.', card(second));

      link.cut();
      await cancel(first);
      await Promise.all([shows('No connection'), shows('No connection', visitor), shows('Reconnecting')]);
      await expectUsable(page, 'tablet-cut-off');
      await expectUsable(visitor, 'visitor-cut-off');

      link.heal();
      await shows('Do not cook this order', card(first));
      for (const text of ['No connection', 'Reconnecting', 'Tiffin cannot be reached.'])
        await goes(page.getByText(text));
      await goes(visitor.getByText('No connection'));
    } finally {
      link.close();
    }
  });

  const entry = (name: string, on = page) => on.getByRole('group', { name, exact: true });
  const tabsOn = (on: Page) => on.getByRole('navigation', { name: 'Store' }).getByRole('link').allInnerTexts();
  const setRole = ({ store }, subject: string, role: string) =>
    store.put(`/api/stores/${store.id}/members/${subject}`, { role });

  /** The next request with this method is carried out, and its answer is lost. */
  async function loseAnswer(method: string, pattern: string): Promise<void> {
    let isLost = false;
    await page.route(pattern, (route) => {
      if (isLost || route.request().method() !== method) return route.fallback();
      isLost = true;
      return route.fetch().then(() => route.abort());
    });
  }

  async function confirm(label: string, within: Page | Locator, yes: string): Promise<void> {
    await press(label, within);
    await button(yes).dblclick();
    await goes(page.getByRole('dialog'));
  }

  test("the local link's new owner registers a store on purpose, and its new cook is added", async () => {
    page = await app.signIn({ viewport: SMALL_PHONE, permissions: ['clipboard-read', 'clipboard-write'] });
    opened.push(page);
    await switchRole(page, 'store', 'new-cook');
    await press('Copy your ID');
    await shows('Copied.');
    expect(await page.getByLabel('Store name').count()).toBe(0);
    await expectUsable(page, 'store-none');

    await switchRole(page, 'store', 'new-owner');
    await page.getByRole('link', { name: 'Register a new store' }).click();
    await page.getByLabel('Store name').fill('New Deli');
    await page.getByLabel('Address').fill('4 New Street');
    await page.getByLabel('E-mail').fill('deli@example.com');
    await expectUsable(page, 'store-register');
    await loseAnswer('PUT', '**/api/stores/new-owner');
    await button('Register the store').dblclick();
    await shows('This store is waiting for approval.');
    await reads('/api/stores/new-owner', { standing: 'pending', email: 'deli@example.com' });
    await expectUsable(page, 'store-pending');
    expect(await page.getByText('unsaved changes').count()).toBe(0);
    await page.getByRole('link', { name: 'write the menu' }).click();
    await press('Add item');
    await page.keyboard.type('Soup');
    await page.getByLabel('Price').fill('5000');
    await press('Save menu');
    await shows('Saved.');

    await tab('Team').click();
    await press('Add someone');
    await page.getByLabel('Their ID').fill('new cook');
    await press('Add them');
    await shows('which has no space or slash');
    await page.getByLabel('Their ID').fill(await page.evaluate<string>('navigator.clipboard.readText()'));
    await expectUsable(page, 'team-add');
    await press('Add them');
    await shows('Staff', entry('new-cook'));
    await expectUsable(page, 'team');

    await switchRole(page, 'store', 'new-cook');
    await shows('This store is waiting for approval.');
    await support.operator.put('/api/stores/new-owner/standing', { standing: 'active' });
    await goes(page.getByText('waiting for approval'));
    await press('Open store');
    await reads('/api/stores/new-owner', { openNow: true });
  });

  test('a cook is told at once of being added, promoted, demoted and removed, and sees no money as staff', async () => {
    const [order, subject] = [await shop.approved(), support.unique('cook')];
    const cook = await openTablet({ viewport: SMALL_PHONE, subject });
    await shows('You are not in a store', cook);
    await setRole(shop, subject, 'staff');
    await press('Accept', card(order, cook));
    await button('Start cooking', cook).waitFor();
    await cook.goto(`${app.url}/#/store/statement`);
    await card(order, cook).waitFor();
    expect(await tabsOn(cook)).toEqual(['Tickets', 'Stock', 'My stores']);
    await cook.getByRole('link', { name: 'Stock' }).click();
    await cook.getByRole('switch', { name: 'Sold out: Tea' }).click();
    await cook.getByRole('switch', { name: 'Sold out: Tea', checked: true }).waitFor();

    page = await openTablet();
    await tab('Team').click();
    await confirm('Make owner', entry(subject), 'Yes, change the role');
    await shows('You are now an owner', cook);
    await cook.getByRole('link', { name: 'Statement' }).click();
    await shows('Commission', cook);
    await loseAnswer('PUT', '**/members/*');
    await confirm('Make staff', entry(subject), 'Yes, change the role');
    await shows('You are no longer an owner', cook);
    await card(order, cook).waitFor();
    expect(await cook.getByRole('main').innerText()).not.toContain('₩');
    await expectUsable(cook, 'store-demoted');

    // A hidden page does not poll, so only the stream can tell it.
    await cook.evaluate(`Object.defineProperty(document, 'visibilityState', { value: 'hidden' }); 0`);
    await confirm('Remove', entry(subject), 'Yes, remove');
    await shows('You are no longer a member of Test Kitchen.', cook);
    expect(await cook.getByRole('article').count()).toBe(0);
    await cook.reload();
    await shows('You are no longer a member', cook);
    await expectUsable(cook, 'store-removed');
  });

  test("someone in two stores chooses one, sees nothing of the other's, and leaves it", async () => {
    const [other, subject] = [await support.shopWithTerms(), support.unique('manager')];
    await other.store.put(`/api/stores/${other.store.id}`, { ...other.profile, name: 'Other Kitchen' });
    for (const each of [shop, other]) await setRole(each, subject, 'owner');
    const order = await shop.approved();
    page = await openTablet({ viewport: SMALL_PHONE, subject });
    await entry('Other Kitchen').waitFor();
    await expectUsable(page, 'store-choose');
    await press('Work here', entry('Test Kitchen'));
    await card(order).waitFor();
    await tab('Profile').click();
    await page.getByLabel('Address').fill('3 Unsaved Street');

    await tab('My stores').click();
    await press('Work here', entry('Other Kitchen'));
    await shows('Nothing to cook.');
    await hasTitle('Store · Tiffin');
    await tab('Profile').click();
    expect(await page.getByLabel('Address').inputValue()).toBe(other.profile.address);
    await page.reload();
    await page.getByRole('heading', { name: 'Other Kitchen' }).waitFor();

    await tab('My stores').click();
    await confirm('Leave', entry('Other Kitchen'), 'Yes, leave it');
    await shows('You are no longer a member of Other Kitchen.');
    expect(await card(order).count()).toBe(0);
    await press('Work here');
    await shows('unsaved changes to the profile');
  });

  test('a suspended store is told so, and finishes its ticket', async () => {
    const order = await support.cooking(shop, PICKUP);
    page = await openTablet({ viewport: SMALL_PHONE });
    await support.operator.put(`/api/stores/${shop.store.id}/standing`, { standing: 'suspended' });
    await shows('This store is suspended.');
    await expectUsable(page, 'store-suspended');
    await press('Mark ready');
    await confirm('Hand over', card(order), 'Yes, hand it over');
    await reads(`/api/orders/${order.id}`, { stage: 'delivered' });
  });

  const secretShown = () => entry('New secret').locator('code').innerText();

  test('an API key is made once and shown once, also through a double tap and a lost answer', async () => {
    const keys = async () => (await shop.store.get(`/api/stores/${shop.store.id}/keys`)).items;
    const statusWith = async (key: string) =>
      (await fetch(`${app.url}/api/tickets`, { headers: { authorization: `Bearer ${key}` } })).status;
    page = await openTablet({ viewport: SMALL_PHONE });
    await tab('Systems').click();
    await page.getByLabel('Name').fill('Till');
    await button('Make a key').dblclick();
    const secret = await secretShown();
    await entry('Key Till').waitFor();
    await expectUsable(page, 'key-secret');
    await tab('Tickets').click();
    await tab('Systems').click();
    expect(await secretShown()).toBe(secret);
    expect(await page.evaluate('JSON.stringify([{ ...sessionStorage }, { ...localStorage }])')).not.toContain(secret);
    expect(await keys()).toHaveLength(1);
    expect(await statusWith(secret)).toBe(200);
    await confirm('Revoke', entry('Key Till'), 'Yes, revoke it');
    await goes(entry('New secret'));
    expect(await statusWith(secret)).toBe(401);

    for (const isRevokedFirst of [false, true]) {
      const name = isRevokedFirst ? 'Screen' : 'Printer';
      await loseAnswer('POST', '**/keys');
      await page.getByLabel('Name').fill(name);
      await press('Make a key');
      await entry('No answer').waitFor();
      await page.reload();
      await entry(`Key ${name}`).waitFor();
      await expectUsable(page, 'key-unanswered');
      if (isRevokedFirst) await confirm('Revoke', entry(`Key ${name}`), 'Yes, revoke it');
      await button('Try again').dblclick();
      const lastFour = (await secretShown()).slice(-4);
      expect((await keys()).filter((it) => it.name === name)).toMatchObject([{ lastFour }]);
      await press('I have saved it');
    }
  });

  test('a webhook is added through a lost answer, and a failed delivery is replayed from its log', async () => {
    const receiver = await startReceiver(answering(410));
    try {
      page = await openTablet({ viewport: SMALL_PHONE });
      await tab('Systems').click();
      await page.getByLabel('URL').fill(`http://localhost:${receiver.port}`);
      await press('Add a webhook');
      await shows('This is a private address');
      await page.getByLabel('URL').fill(receiver.url);
      await loseAnswer('POST', '**/webhooks');
      await press('Add a webhook');
      await press('Try again');
      const secret = await secretShown();
      await press('I have saved it');
      expect((await shop.store.get(`/api/stores/${shop.store.id}/webhooks`)).items).toHaveLength(1);

      await shop.approved();
      await press('Show deliveries');
      const delivery = page.getByRole('row').filter({ hasText: 'ticket.offered' });
      await shows('The receiver answered 410.', delivery);
      await delivery.scrollIntoViewIfNeeded();
      await expectUsable(page, 'webhook-log');
      receiver.answer = answering(200);
      await confirm('Replay', delivery, 'Yes, send it');
      await shows('Delivered', delivery);
      const verified = receiver.requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
      expect(verified).toMatchObject([{ type: 'ticket.offered' }, { type: 'ticket.offered' }]);
      await page.setViewportSize(TABLET);
      await delivery.scrollIntoViewIfNeeded();
      await expectUsable(page, 'webhook-log-wide');

      await confirm('Remove', entry(`Webhook ${receiver.url}`), 'Yes, remove it');
      await shows('This store has no webhooks.');
    } finally {
      receiver.stop();
    }
  });
});
