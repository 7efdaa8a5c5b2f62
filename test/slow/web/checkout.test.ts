import { mintToken } from '@tiffin/data-folder';
import { build } from 'esbuild';
import type { Locator, Page, Route } from 'playwright-core';
import { pagePolicy } from '../../../services/gateway/src/page-policy.ts';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { DESKTOP, expectUsable, SMALL_PHONE, startWebApp, tabTo, type WebApp } from './browser.ts';

const PROFILE = {
  name: 'Corner Kitchen',
  address: '9 Test Lane',
  phone: '+82 2 555 0199',
  deliveryFee: 0,
  open: true,
  pickup: true,
  minimumOrder: 9000,
  zones: [
    { postcodes: ['04'], deliveryFee: 3000 },
    { postcodes: ['06'], deliveryFee: 4000 },
  ],
};
const MENU = {
  items: [
    {
      id: 'pizza',
      name: 'Pizza',
      price: 11_000,
      taxBp: 1000,
      category: 'Mains',
      description: 'Tomato, mozzarella and basil.',
      imageUrl: '/icon.svg',
      allergens: ['gluten', 'milk'],
      optionGroups: ['size', 'extras'],
    },
    { id: 'rice', name: 'Rice', price: 9000, taxBp: 0, category: 'Mains', allergens: [] },
    { id: 'soup', name: 'Soup', price: 5000, category: 'Mains', soldOut: true },
    { id: 'cake', name: 'Cake', price: 4000, category: 'Sweets' },
    ...Array.from({ length: 36 }, (_, n) => ({ id: `tea-${n}`, name: `Tea ${n}`, price: 2000, category: 'Teas' })),
  ],
  optionGroups: [
    {
      id: 'size',
      name: 'Size',
      min: 1,
      max: 1,
      options: [
        { id: 'small', name: 'Small', price: 0, allergens: [] },
        { id: 'large', name: 'Large', price: 4000, allergens: [] },
      ],
    },
    {
      id: 'extras',
      name: 'Extras',
      min: 0,
      max: 2,
      options: [
        { id: 'olives', name: 'Olives', price: 1000 },
        { id: 'ham', name: 'Ham', price: 2000, soldOut: true },
      ],
    },
  ],
};

describeWith(['chromium'])('a customer', () => {
  let app: WebApp;
  let page: Page;
  let support, operator, customer, storeId: string, elsewhere: string[];

  beforeAll(async () => {
    app = await startWebApp({ TIFFIN_RATE_LIMIT: '0' });
    process.env.TIFFIN_TEST_EMBEDDED = app.up.data;
    for (const name of ['card-processor', 'stack']) {
      support = { ...support, ...(await import(`../../support/${name}.ts`)) };
    }
    operator = support.operator;
    await operator.put('/api/coupons/HELLO', { amount: 2000, uses: 100, storeShareBp: 0, minimumSubtotal: 9000 });
  });
  beforeEach(async () => {
    [storeId, customer] = [support.unique('store'), support.as('customer', support.unique('customer'))];
    await operator.put(`/api/stores/${storeId}`, PROFILE);
    await operator.put(`/api/stores/${storeId}/menu`, MENU);
    await operator.put(`/api/consumers/${customer.id}`, { name: 'Test customer' });
    page = await app.newPage({ viewport: SMALL_PHONE });
    elsewhere = [];
    page.on('request', (request) => request.url().startsWith(app.url) || elsewhere.push(request.url()));
  });
  afterEach(async () => {
    await page.close();
    expect([...app.faults.splice(0), ...elsewhere]).toEqual([]);
  });
  afterAll(() => app?.stop());

  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const press = (name: string) => button(name).click();
  const follow = (name: string) => page.getByRole('link', { name, exact: true }).first().click();
  const field = (label: string) => page.getByLabel(label, { exact: true });
  const shows = (text: string | RegExp, place: Page | Locator = page) => place.getByText(text).first().waitFor();
  const basket = () => page.getByRole('region', { name: 'Basket' });
  const newest = () => page.getByRole('article').first();
  const totalIs = (total: string) =>
    basket()
      .getByRole('listitem')
      .filter({ hasText: `Total ${total}` })
      .waitFor();
  const faultOf = (label: string) =>
    page
      .locator('.field')
      .filter({ has: field(label) })
      .locator('.field-error');
  const orders = async () => (await customer.get('/api/orders')).items;
  const visit = () => page.goto(`${app.url}/#/customer/stores/${storeId}`);

  async function useToken({ id } = customer): Promise<void> {
    await page.getByText('Use a token').click();
    await field('Token').fill(await mintToken(app.up.data, 'customer', id));
    await press('Sign in with the token');
  }

  const signIn = (by = 'Sign in') => press(by).then(() => useToken());
  const onNextOrder = (handle: (route: Route) => unknown) => page.route('**/api/orders', handle, { times: 1 });

  async function fillBasket(): Promise<void> {
    await visit();
    await signIn();
    await chooseRice();
  }

  async function chooseRice(): Promise<void> {
    await press('Add Rice');
    await field('Delivery address').fill('5 Test Lane');
    await field('Postcode').fill('04524');
    await totalIs('₩12,000');
  }

  async function kitchen(id: string, ...steps: string[]): Promise<void> {
    await support.reads(`/api/orders/${id}`, { state: 'APPROVED' });
    for (const step of steps) {
      await operator.post(`/api/tickets/${id}/${step}`, step === 'accept' ? { readyInMinutes: 60 } : undefined);
      await support.reads(`/api/payments/${id}`, { state: 'CAPTURED' });
    }
  }

  test('browses on a small phone, chooses options, signs in, and pays the total that is shown', async () => {
    await operator.put(`/api/stock/${storeId}/cake`, { available: 2 });
    await page.goto(app.url);
    await shows('Delivery from ₩3,000 · Minimum ₩9,000 · Pickup');
    await expectUsable(page, 'stores');
    await page.locator(`a[href$="/stores/${storeId}"]`).click();
    const dish = (name: string) => page.getByRole('listitem').filter({ has: button(`Add ${name}`) });
    await shows('Allergens: gluten, milk', dish('Pizza'));
    await shows('Allergens: none', dish('Rice'));
    await shows('Allergens: not declared', dish('Cake'));
    await shows('2 left', dish('Cake'));
    await shows('Sold out', dish('Soup'));
    expect(await button('Add Soup').isDisabled()).toBe(true);

    await press('Add Pizza');
    await press('Add to basket');
    await shows('Size: choose 1.');
    expect(await page.getByLabel('Ham').isDisabled()).toBe(true);
    await expectUsable(page, 'options');
    await page.getByLabel('Large').check();
    await page.getByLabel('Olives').check();
    await field('Note for this dish').fill('Well done');
    await button('Add to basket').dblclick();
    await press('Add Pizza');
    await page.getByLabel('Small').check();
    await press('Add to basket');
    for (const name of ['Rice', 'Cake', 'Cake']) await press(`Add ${name}`);
    expect(await button('Add Cake').isDisabled()).toBe(true);

    const { y, height } = await button('Go to basket (5)').boundingBox();
    expect(y + height).toBeLessThanOrEqual(SMALL_PHONE.height);
    await expectUsable(page, 'menu');
    await press('Go to basket (5)');
    expect((await basket().boundingBox()).y).toBeLessThan(SMALL_PHONE.height / 2);
    await signIn('Sign in to order');

    await operator.put(`/api/stock/${storeId}/cake`, { available: 1 });
    await field('Postcode').fill('99999');
    await shows('The store does not deliver to this postcode.', faultOf('Postcode'));
    await shows('Cake is nearly sold out: 1 left.', basket().getByRole('listitem').filter({ hasText: 'Cake' }));
    await press('Place order');
    await shows('Correct what is marked');
    await press('Remove Cake');
    await field('Postcode').fill('06100');
    await field('Delivery address').fill('5 Test Lane');
    await field('Note for the rider').fill('Ring twice');
    await field('Phone').fill('soon');
    await field('Tip').fill('1000');
    await field('Coupon').fill('NOPE');
    await shows('There is no coupon NOPE.', faultOf('Coupon'));
    await field('Coupon').fill(' hello ');
    await totalIs('₩43,000');
    await press('Place order');
    await shows('This must be a phone number', faultOf('Phone'));
    await expectUsable(page, 'checkout');
    await field('Phone').fill('010 5550 0100');
    await button('Place order').dblclick();

    await shows('Sent to store');
    expect(await newest().innerText()).toMatch(/Large, Olives\s+“Well done”.*Tip\s+₩1,000\s+Total\s+₩43,000/s);
    await shows('Includes ₩2,332 tax at 10%, in ₩25,650');
    await shows('Includes ₩0 tax at 0%, in ₩8,550');
    await expectUsable(page, 'orders');
    const [order, ...others] = await orders();
    expect(others).toEqual([]);
    expect(order).toMatchObject({ total: 43_000, postcode: '06100', phone: '010 5550 0100', riderNote: 'Ring twice' });
    expect(order.lines.map(({ price }) => price)).toEqual([16_000, 11_000, 9000, 4000]);
    expect(await support.intentsOf(order.id)).toMatchObject([{ amount: 43_000, setup_future_usage: null }]);

    await press('Sign out');
    expect(await page.evaluate('JSON.stringify({ ...sessionStorage })')).not.toContain('Test Lane');
  });

  test('orders a pickup by keyboard, where Enter in a field pays nothing, and has one line refunded', async () => {
    const { keyboard } = page;
    const reach = (target: Locator, key: string) => tabTo(target).then(() => keyboard.press(key));
    await operator.put(`/api/stores/${storeId}/menu`, { ...MENU, items: MENU.items.slice(0, 4) });
    await page.setViewportSize(DESKTOP);
    await visit();
    await signIn();
    await reach(button('Add Cake'), 'Enter');
    await shows('This store takes orders from ₩9,000 of food.');
    await reach(button('Add Pizza'), 'Enter');
    await reach(page.getByLabel('Small'), 'Space');
    await reach(button('Add to basket'), 'Enter');
    await page.locator('[aria-label="Add Pizza"]:focus').waitFor();
    await reach(field('Delivery'), 'ArrowRight');
    await tabTo(field('Coupon'));
    await keyboard.type('HELLO');
    await totalIs('₩13,000');
    await keyboard.press('Enter');
    await reach(page.getByLabel('Keep this card'), 'Space');
    await expectUsable(page, 'desktop');
    expect(await orders()).toEqual([]);
    await reach(button('Place order'), 'Enter');

    await shows('Pickup at 9 Test Lane');
    const [{ id, ...order }] = await orders();
    expect(order).toMatchObject({ fulfilment: 'pickup', total: 13_000 });
    await kitchen(id, 'accept', 'start', 'ready', 'hand-over');
    expect(await support.intentsOf(id)).toMatchObject([{ setup_future_usage: 'on_session' }]);
    await shows('You earned 130 points.');
    await press('Ask for a refund');
    await field('What went wrong?').fill('Squashed');
    await field('Cake').fill('1');
    await expectUsable(page, 'refund');
    await press('Send request');
    await shows('For 1 × Cake');
    const [{ refunds }] = await orders();
    await operator.post(`/api/orders/${id}/refunds/${refunds[0].id}/decision`, { approve: true, fault: 'store' });
    await shows('Refund of ₩3,467');
    await shows('Refunds took back 34 points.');
    await press('Ask for a refund');
    await field('Pizza, Small').waitFor();
    expect(await field('Cake').count()).toBe(0);
  });

  test('keeps the basket through a reload, a look at the orders and a decline, and resumes a challenge', async () => {
    await fillBasket();
    await field('Note for the store').fill('No onions');
    await field('Coupon').fill('HELLO');
    await page.reload();
    await follow('My orders');
    await shows('You have no orders yet.');
    await page.goBack();
    await field('Card').selectOption('pm_card_chargeDeclined');
    await press('Place order');
    for (const text of ['The card was declined.', 'Your card was not charged.', 'The coupon HELLO was given back.'])
      await shows(text);
    await page.getByRole('link', { name: 'Try another card' }).waitFor();
    await expectUsable(page, 'declined');

    await visit();
    await totalIs('₩10,000');
    for (const [answer, outcome] of [
      ['Fail the check', 'Your bank could not confirm the payment.'],
      ['Pass the check', 'Sent to store'],
    ]) {
      await field('Card').selectOption('pm_card_authenticationRequired');
      await press('Place order');
      await shows(/Your bank asks you to confirm this payment by \d/);
      await page.reload();
      await button(answer).waitFor();
      if (answer === 'Pass the check') await expectUsable(page, 'challenge');
      await button(answer).dblclick();
      await shows(outcome, newest());
      if (answer === 'Fail the check') await follow('Try another card');
    }
    const kept = { address: '5 Test Lane', note: 'No onions', couponCode: 'HELLO', total: 10_000 };
    expect(await orders()).toMatchObject(['APPROVED', 'REJECTED', 'REJECTED'].map((state) => ({ state, ...kept })));
    await visit();
    await shows('Add something from the menu.');
  });

  test('gets one order from a cut network, a lost answer and reloads', async () => {
    await fillBasket();
    await field('Coupon').fill('HELLO');
    await totalIs('₩10,000');
    await page.context().setOffline(true);
    await press('Place order');
    await shows('Your order may have gone through.');
    await page.context().setOffline(false);
    await page.reload();
    await shows(/Your order of ₩10,000 got no answer.*1 × Rice from Corner Kitchen/, basket());
    await button('Place order').scrollIntoViewIfNeeded();
    await expectUsable(page, 'unanswered');
    expect(await orders()).toEqual([]);

    await onNextOrder((route) => route.fetch().then(() => route.abort()));
    await press('Send it again');
    await shows('Your order of ₩10,000 arrived');
    await page.reload();
    await shows('Your order of ₩10,000 arrived');
    await shows('You have used the coupon');
    await press('Place order');
    await shows('Your earlier order did go through');
    expect(await orders()).toMatchObject([{ total: 10_000 }]);
    await visit();
    await shows('Add something from the menu.');
  });

  test('leaves nothing of an unanswered checkout to the next customer, or to their own next order', async () => {
    const next = support.as('customer', support.unique('customer'));
    await operator.put(`/api/consumers/${next.id}`, { name: 'Next customer' });
    await fillBasket();
    let hanging: Route;
    await onNextOrder((route) => route.fetch().then(() => (hanging = route)));
    await press('Place order');
    await eventually(async () => expect(hanging).toBeDefined());
    await press('Sign out');
    await Promise.all([page.waitForEvent('requestfailed'), hanging.abort()]);
    await useToken();
    await button('Add Rice').waitFor();
    expect(await page.evaluate('JSON.stringify({ ...sessionStorage })')).not.toContain('Test Lane');
    await chooseRice();
    await press('Place order');
    await page.getByRole('article').nth(1).waitFor();

    await visit();
    await chooseRice();
    await onNextOrder((route) => route.abort());
    await press('Place order');
    await button('Send it again').waitFor();
    await onNextOrder((route) => route.fulfill({ status: 401, json: { code: 'invalid_token', detail: '"exp"' } }));
    await press('Send it again');
    await shows('Your session has expired.');
    await useToken(next);
    await press('Add Rice');
    expect(await field('Delivery address').inputValue()).not.toContain('Test Lane');
    expect(await page.getByText('got no answer').count()).toBe(0);
    expect(await orders()).toHaveLength(2);
  });

  test('is not shown another order as the unanswered one, which ends when it is refused or dismissed', async () => {
    await fillBasket();
    await onNextOrder((route) => route.abort());
    await press('Place order');
    await button('Send it again').waitFor();
    const lines = [{ itemId: 'cake', quantity: 3 }];
    await customer.post('/api/orders', { storeId, lines, fulfilment: 'pickup', paymentMethod: 'pm_card_visa' });
    await follow('My orders');
    await shows('3 × Cake');
    await operator.put(`/api/stores/${storeId}`, { ...PROFILE, zones: [{ postcodes: ['04'], deliveryFee: 3500 }] });
    const rice = { storeId, lines: [{ itemId: 'rice', quantity: 1 }], postcode: '04524' };
    await eventually(async () => expect(await customer.post('/api/quotes', rice)).toMatchObject({ total: 12_500 }));
    await visit();
    await press('Send it again');
    await shows('can no longer be placed as it was');
    expect(await button('Send it again').count()).toBe(0);

    await page.reload();
    await totalIs('₩12,500');
    const keys = [];
    page.on('request', (request) => keys.push(request.headers()['idempotency-key']));
    await onNextOrder((route) => route.abort());
    await press('Place order');
    await press('Dismiss');
    await button('Send it again').waitFor({ state: 'detached' });
    await press('Place order');
    await shows('1 × Rice', newest());
    const [key, ...later] = keys.filter(Boolean);
    expect(later).toEqual([key]);
  });

  test('is asked before a cancel, can read its refusal, and learns what became of the money', async () => {
    await fillBasket();
    await field('Card').selectOption('');
    await field('Payment method ID').fill('pm_card_refundFail');
    await press('Place order');
    await press('Cancel order');
    const [{ id }] = await orders();
    await kitchen(id, 'accept', 'start');
    await shows('only the store can cancel now');
    await press('Yes, cancel it');
    await shows('The store has started cooking.', page.getByRole('dialog'));
    await expectUsable(page, 'cancel');
    await press('Go back');

    await operator.post(`/api/orders/${id}/cancel`);
    await support.reads(`/api/orders/${id}`, { state: 'CANCELED' });
    await support.reads(`/api/payments/${id}`, { state: 'CAPTURED', refunded: 0 });
    await page.reload();
    await shows('Your card was charged ₩12,000, and the refund has not gone through.');

    await follow('Order again');
    await press('Place order');
    await shows('Sent to store');
    await kitchen((await orders())[0].id, 'accept');
    await press('Cancel order');
    await press('Yes, cancel it');
    await shows('₩12,000 was refunded to your card.', newest());
  });

  test("pays in Stripe's form, and resumes its challenge, against a stand-in for Stripe.js", async () => {
    const script = await build({ entryPoints: ['web/test/stripe-stand-in.ts'], bundle: true, write: false });
    const policy = await pagePolicy(undefined, undefined, { withStripe: true })();
    const config = await (await fetch(`${app.url}/web-config.json`)).json();
    let isStripeDown = true;
    await page.route('https://js.stripe.com/*/stripe.js', (route) =>
      isStripeDown
        ? route.abort()
        : route.fulfill({ contentType: 'text/javascript', body: script.outputFiles[0].text }),
    );
    await page.route(`${app.url}/web-config.json`, (route) =>
      route.fulfill({ json: { ...config, stripePublishableKey: 'pk_test_1' } }),
    );
    const html = await (await fetch(app.url)).text();
    const headers = { 'content-type': 'text/html', 'content-security-policy': policy };
    await page.route(`${app.url}/`, (route) => route.fulfill({ headers, body: html }));

    await fillBasket();
    await shows('Stripe, which takes the card, cannot be reached.');
    isStripeDown = false;
    await press('Try again');
    await field('Card number').fill('4000');
    await press('Place order');
    await shows('Your card number is incomplete.');
    expect(await orders()).toEqual([]);
    await field('Card number').fill('4000002760003184');
    await page.keyboard.press('Enter');
    await page.getByLabel('Keep this card').check();
    await field('Tip').fill('500');
    await totalIs('₩12,500');
    await press('Place order');
    await button('Approve at the bank').waitFor();
    const [[, key], ...calls] = await page.evaluate('stripeCalls');
    await page.reload();
    // The bank's answer reaches Stripe, and Tiffin learns of it only after another reload.
    await page.route('**/sandbox/challenge', (route) => route.fulfill({ json: {} }));
    const [answer] = await Promise.all([page.waitForRequest('**/sandbox/challenge'), press('Approve at the bank')]);
    const passed = { method: 'POST', headers: { 'content-type': 'application/json' }, body: answer.postData() };
    await page.reload();
    await eventually(async () =>
      expect(await page.evaluate('window.stripeCalls')).toContainEqual(['retrievePaymentIntent', {}]),
    );
    expect(await page.getByText('requires_action').count()).toBe(0);
    await fetch(`${app.url}/sandbox/challenge`, passed);
    await shows('Sent to store');

    // Stripe refuses a card whose form was set up otherwise than the intent.
    const [intent] = await support.intentsOf((await orders())[0].id);
    expect([key, intent.amount, intent.setup_future_usage]).toEqual(['pk_test_1', 12_500, 'on_session']);
    expect(Object.assign({}, ...calls.map(([, options]) => options))).toMatchObject({
      amount: intent.amount,
      currency: intent.currency,
      captureMethod: intent.capture_method,
      setupFutureUsage: intent.setup_future_usage,
    });

    // An unanswered order is sent again while Stripe reads the card for another try.
    await visit();
    await chooseRice();
    await field('Card number').fill('4242424242424242');
    await onNextOrder((route) => route.abort());
    await press('Place order');
    await shows('Your order may have gone through.');
    await page.evaluate('void (window.stripeWait = new Promise((resolve) => (window.endStripeWait = resolve)))');
    await press('Place order');
    await press('Send it again');
    await page.getByRole('article').nth(1).waitFor();
    await page.evaluate('endStripeWait()');
    await shows('Your earlier order did go through');
    expect(await orders()).toHaveLength(2);
    expect([...new Set(elsewhere.splice(0).map((url) => new URL(url).origin))]).toEqual(['https://js.stripe.com']);
  });
});
