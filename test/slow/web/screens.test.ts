import { mintToken } from '@tiffin/data-folder';
import type { Locator, Page } from 'playwright-core';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { expectUsable, PHONE, startWebApp, switchRole, tabTo, type WebApp } from './browser.ts';

const button = (page: Page | Locator, name: string) => page.getByRole('button', { name, exact: true });
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true });

describeWith(['chromium'])('the working screens', () => {
  let app: WebApp;
  let page: Page;
  beforeAll(async () => void (app = await startWebApp({ TIFFIN_CURRENCY: 'USD' })));
  beforeEach(async () => void (page = await app.signIn({ viewport: PHONE })));
  afterEach(async () => {
    await page.close();
    expect(app.faults).toEqual([]);
  });
  afterAll(() => app?.stop());

  const customer = () => app.as('customer', 'demo-customer');
  const orders = async () => (await (await customer()).get('/api/orders')).items;

  test('an order is placed and cancelled by keyboard alone', async () => {
    const { keyboard } = page;
    await tabTo(link(page, 'Demo Curry House'));
    await keyboard.press('Enter');
    await tabTo(button(page, 'Add Garlic naan'));
    await keyboard.press('Space');
    await keyboard.press('Enter');
    await tabTo(page.getByLabel('Delivery address'));
    await keyboard.type('5 Test Lane');
    await tabTo(page.getByLabel('Coupon'));
    await keyboard.type('WELCOME');
    await page.getByText('Total $80.00').waitFor();
    await tabTo(button(page, 'Place order'));
    await keyboard.press('Enter');

    await page.getByText('Sent to store').waitFor();
    expect(await page.getByRole('article').innerText()).toMatch(/Total\s+\$80\.00/);
    expect(await orders()).toMatchObject([{ address: '5 Test Lane', lines: [{ quantity: 2 }], total: 8000 }]);
    await tabTo(button(page, 'Cancel order'));
    await keyboard.press('Enter');
    await tabTo(button(page, 'Yes, cancel it'));
    await page.getByRole('button', { name: 'Yes, cancel it', disabled: false }).waitFor();
    await keyboard.press('Enter');
    await page.getByText('You canceled it.').waitFor();
  });

  test("markup in a store's name and in a note shows as text, and fits a phone", async () => {
    const name = `<img src=x onerror=alert(1)><b>${'Pizza'.repeat(12)}</b>`;
    const note = `<script>alert(1)</script><b>${'hot'.repeat(30)}</b>`;
    async function showsAsText(text: string): Promise<void> {
      await page.getByText(text).first().waitFor();
      expect(await page.locator('main :is(img:not([src^="/demo/"]), b, script)').count()).toBe(0);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
    }

    await switchRole(page, 'store', 'pizzeria');
    await link(page, 'Profile').click();
    await page.getByLabel('Store name').fill(name);
    await button(page, 'Save profile').click();
    await showsAsText(name);

    await switchRole(page, 'customer');
    await showsAsText(name);
    await link(page, name).click();
    await button(page, 'Add Tiramisu').click();
    await showsAsText(name);
    await page.getByLabel('Note for the store').fill(note);
    await button(page, 'Place order').click();
    await showsAsText(note);

    await link(page, 'Continue as the store').click();
    await button(page, 'Accept').click();
    await showsAsText(note);
    await switchRole(page, 'rider');
    await button(page, 'Go online').click();
    await showsAsText(name);
  });

  test('pressing again after a lost answer places one order', async () => {
    const before = (await orders()).length;
    await link(page, 'Demo Curry House').click();
    await button(page, 'Add Dal with rice').click();
    await page.route('**/api/orders', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(page, 'Place order').click();
    await page.getByText('Tiffin cannot be reached.').waitFor();
    await page.getByLabel('Note for the store').fill('The form has changed meanwhile');
    await button(page, 'Place order').click();
    await page.getByRole('heading', { name: 'My orders' }).waitFor();
    expect(await orders()).toHaveLength(before + 1);
  });

  test('the tablet says that it is cut off, then resumes its stream', async () => {
    const order = { storeId: 'noodle-bar', lines: [{ itemId: 'tea', quantity: 1 }], address: '5 Test Lane' };
    const place = async (note: string) =>
      (await customer()).post('/api/orders', { ...order, note, paymentMethod: 'pm_card_visa' });
    await switchRole(page, 'store', 'noodle-bar');
    await place('first');
    await page.getByText('Note: first').waitFor();

    const resumed = page.waitForRequest((request) => 'last-event-id' in request.headers());
    process.kill(app.up.part('app').pid, 'SIGKILL');
    await Promise.all([resumed, page.getByText('Reconnecting').waitFor()]);
    await page.getByText('Reconnecting').waitFor({ state: 'hidden' });
    await place('second');
    await button(page.getByRole('article').filter({ hasText: 'Note: second' }), 'Reject').click();
    await button(page, 'Yes, reject it').click();
    await page.getByText('Note: second').waitFor({ state: 'detached' });
    expect(await page.getByRole('article').allInnerTexts()).toEqual([expect.stringContaining('Note: first')]);
  });

  test('a customer gives, changes and removes an e-mail address', async () => {
    await link(page, 'Account').click();
    const save = (email: string) =>
      page
        .getByLabel('E-mail')
        .fill(email)
        .then(() => button(page, 'Save').click());
    await save('someone@nowhere');
    await page.getByText('This must be an e-mail address.').waitFor();
    await expectUsable(page, 'customer-account');
    for (const email of ['first@example.com', 'second@example.com', '']) {
      await save(email);
      await page.getByText(email ? `News goes to ${email}.` : 'You get no e-mail.').waitFor();
      expect(await (await customer()).get('/api/consumers/demo-customer')).toMatchObject({ email: email || null });
      await page.reload();
      expect(await page.getByLabel('E-mail').inputValue()).toBe(email);
    }
  });

  test("a suspended store takes no orders, and is not listed even to an operator's token", async () => {
    const operator = await app.as('operator', 'tests');
    await operator.put('/api/stores/sunrise-bakery/standing', { standing: 'suspended' });
    const authorization = `Bearer ${await mintToken(app.up.data, 'operator', 'tests')}`;
    await page.route(/\/api\/stores(\?|$)/, (route) => route.continue({ headers: { authorization } }));
    await page.reload();
    await link(page, 'Demo Curry House').waitFor();
    expect(await page.getByText('Bakery').count()).toBe(0);
    await page.goto(`${app.url}/#/customer/stores/sunrise-bakery`);
    await page.getByText('This store takes no orders at present.').waitFor();
    await expectUsable(page, 'customer-suspended');
  });

  test('a store whose ID looks like part of an address opens, for a customer and in the console', async () => {
    const id = 'a%2Fb?c#é&100%';
    const profile = { name: 'Odd Corner', address: '1 Test Lane', deliveryFee: 0, open: true };
    await (await app.as('operator', 'tests')).put(`/api/stores/${encodeURIComponent(id)}`, profile);
    async function opens(list: string): Promise<void> {
      await page.goto(`${app.url}/#/${list}`);
      await page.reload();
      await link(page, profile.name).click();
      await page.reload();
      await page.getByRole('heading', { name: profile.name }).waitFor();
      expect(page.url()).toContain(`/#/${list}/a`);
    }
    await opens('customer/stores');
    await opens('operator/stores');
  });

  test('a price is typed in major units and stored in minor ones', async () => {
    await switchRole(page, 'store', 'noodle-bar');
    await link(page, 'Menu').click();
    await button(page, 'Add item').click();
    await page.keyboard.type('Cola');
    await page.getByLabel('Price').last().fill('4.35');
    await button(page, 'Save menu').click();
    await page.getByText('Saved.').waitFor();
    const { items } = await (await customer()).get('/api/stores/noodle-bar/menu');
    expect(items.map(({ price }) => price)).toEqual([13_000, 7000, 2500, 435]);
  });

  test('a tap marks a dish or an option as sold out, and a count is set and lifted', async () => {
    const client = await customer();
    const soldOut = (name: string, checked?: boolean) =>
      page.getByRole('switch', { name: `Sold out: ${name}`, checked });
    await switchRole(page, 'store', 'curry-house');
    await link(page, 'Stock').click();
    await page.route('**/menu/items/*', (route) => route.abort(), { times: 1 });
    await soldOut('Paneer tikka').click();
    await page.getByText('Tiffin cannot be reached.').waitFor();
    for (const name of ['Paneer tikka', 'Mild', 'Medium', 'Hot']) {
      await soldOut(name, false).dblclick();
      await soldOut(name, true).waitFor();
    }
    await page.getByText('Off sale: an option that it needs').waitFor();
    const { items } = await client.get('/api/stores/curry-house/menu');
    expect(items.filter((it) => it.offSale).map((it) => it.id)).toEqual(['paneer', 'butter-chicken']);
    await expectUsable(page, 'stock');

    const paneer = page.getByRole('group', { name: 'Paneer tikka' });
    for (const [typed, stock] of [
      ['7', [{ itemId: 'paneer', available: 7 }]],
      ['', []],
    ] as const) {
      await paneer.getByLabel('Left').fill(typed);
      await button(paneer, 'Set').click();
      await button(paneer, 'Set').waitFor({ state: 'detached' });
      expect((await client.get('/api/stock/curry-house')).items.filter((it) => it.itemId === 'paneer')).toEqual(stock);
    }
  });

  test('a pickup order shows its options, is handed over, and has a line refunded', async () => {
    const client = await customer();
    const { id, lines } = await client.post('/api/orders', {
      storeId: 'curry-house',
      lines: [{ itemId: 'lassi', quantity: 2, options: ['large'], note: 'No ice' }],
      fulfilment: 'pickup',
      paymentMethod: 'pm_card_visa',
    });
    await switchRole(page, 'store', 'curry-house');
    const ticket = page.getByRole('article', { name: `Ticket ${id.slice(-6)}` });
    expect(await ticket.innerText()).toMatch(/Pickup.*2 × Mango lassi\s+Large\s+“No ice”/s);
    for (const step of ['Accept', 'Start cooking', 'Mark ready']) await button(ticket, step).click();
    await button(ticket, 'Hand over').waitFor();
    await page.reload();
    await button(ticket, 'Hand over').waitFor();
    await expectUsable(page, 'pickup-ticket');
    await button(ticket, 'Hand over').dblclick();
    await button(ticket, 'Yes, hand it over').dblclick();
    await ticket.waitFor({ state: 'detached' });

    const refund = { reason: 'Warm', lines: [{ lineId: lines[0].lineId, quantity: 1 }] };
    await eventually(async () => expect(await client.get(`/api/orders/${id}`)).toMatchObject({ stage: 'delivered' }));
    await client.post(`/api/orders/${id}/refunds`, refund);
    await page.goto(`${app.url}/#/operator/orders/${id}`);
    const region = (name: string) => page.getByRole('region', { name, exact: true });
    await region('Pickup').getByText('Handed over').waitFor();
    for (const name of ['Decisions', 'Ordered']) await region(name).getByText('For 1 × Mango lassi (Large)').waitFor();
    expect(await region('Delivery').count()).toBe(0);
    await expectUsable(page, 'pickup-order');
  });
});
