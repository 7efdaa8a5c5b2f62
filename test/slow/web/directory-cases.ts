// The console's lists and its order search. They borrow another suite's stack, since starting one takes long.
import type { Locator, Page } from 'playwright-core';
import { eventually } from '../../support/eventually.ts';
import { DESKTOP, expectUsable, PHONE, switchRole, type WebApp } from './browser.ts';

export function directoryCases(borrow: () => { app: WebApp; page: Page; support }): void {
  let app: WebApp, page: Page, support;
  beforeAll(() => void ({ app, page, support } = borrow()));

  const button = (name: string, within: Page | Locator = page) => within.getByRole('button', { name, exact: true });
  const shows = (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor();
  const row = (text: string) => page.getByRole('row').filter({ hasText: text });
  const rowsAre = (...texts: string[]) =>
    eventually(async () =>
      expect(await page.locator('tbody tr').allInnerTexts()).toEqual(texts.map((it) => expect.stringContaining(it))),
    );

  async function visit(path: string, viewport = PHONE): Promise<void> {
    await page.setViewportSize(viewport);
    await page.goto(`${app.url}/#/operator${path}`);
  }

  async function search(text: string): Promise<void> {
    await page.getByRole('searchbox').fill(text);
    await page.keyboard.press('Enter');
  }

  /** Opens a dialog, fills it in and sends it. */
  async function submit(opener: string, name: string, fields: Record<string, string> = {}): Promise<void> {
    await button(opener).click();
    for (const [label, text] of Object.entries(fields))
      await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(text);
    await button(name).press('Enter');
  }

  async function carryOut(...question: Parameters<typeof submit>): Promise<void> {
    await submit(...question);
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }

  async function isTaken(...question: Parameters<typeof submit>): Promise<void> {
    await submit(...question);
    await shows('This is taken');
    await button('Go back').click();
  }

  test('an order is found by code, customer and store, and the address keeps the search', async () => {
    const shop = await support.shopWithTerms();
    await support.operator.put(`/api/stores/${shop.store.id}`, {
      ...shop.profile,
      name: 'Crêpes & Galettes of the Old Harbour',
    });
    await shop.customer.put(`/api/consumers/${shop.customer.id}`, { name: 'Customer 100%41' });
    const { id } = await shop.approved();
    await support.operator.post(`/api/settlement/orders/${id}/hold`, { reason: 'Checking' });
    const code = id.slice(-6);
    await visit('/dispatch', DESKTOP);
    for (const text of [`#${code.toUpperCase()}`, 'CRÊPES &', shop.customer.id, 'customer 100%41']) {
      await search(text);
      await rowsAre(code);
    }
    await page.reload();
    await row('Customer 100%41').getByText('Awaiting acceptance').waitFor();
    for (const width of [1280, 1024, 768, 390]) {
      await page.setViewportSize({ width, height: 800 });
      await expectUsable(page, `orders-${width}`);
      expect(
        await page
          .locator('.table, td')
          .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent)),
      ).toEqual([]);
    }

    await page.getByText('Filter and sort').click();
    await page.getByLabel('Held for').selectOption('Disputed');
    await shows('No order matches.');
    await page.goBack();
    await page.getByRole('link', { name: `Order ${code}` }).click();
    await page.goBack();
    await rowsAre(code);
    expect(await page.getByRole('searchbox').inputValue()).toBe('customer 100%41');

    await page.route('**/api/consumers?*', (route) => route.abort());
    await search('galettes');
    await shows('Customers’ names were not searched.');
    await rowsAre(code);
    await search(id);
    await page.waitForURL(`**/orders/${id}`);
    await support.operator.post(`/api/orders/${id}/cancel`);
  });

  test('a waiting store is approved, and a new one gets an owner, is edited and is suspended', async () => {
    const profile = { name: '<b>Waiting</b>', address: '3 Dock Road', deliveryFee: 0, open: true };
    await support.as('store', 'waiting').put('/api/stores/waiting', profile);
    await visit('/stores');
    await page.getByRole('link', { name: '1 store waits for approval.' }).click();
    await rowsAre(profile.name);
    await expectUsable(page, 'stores-waiting');
    await carryOut('Approve', 'Yes, approve');
    await shows('No store matches.');

    const fields = { 'Store name': 'Made Here', Address: '4 Dock Road', 'Delivery fee': '2000' };
    await isTaken('New store', 'Create store', { 'Store ID': 'waiting', ...fields });
    expect(await support.operator.get('/api/stores/waiting')).toMatchObject({ ...profile, standing: 'active' });
    await carryOut('New store', 'Create store', { 'Store ID': 'made?here%', ...fields });
    await button('Add member').click();
    await page.getByLabel('Sign-in ID').fill('auth0|boss');
    await page.getByRole('dialog').getByLabel('Role').selectOption('owner');
    await button('Save member').dblclick();
    await row('auth0|boss').getByText('Owner').waitFor();
    await expectUsable(page, 'store-page');
    await page.getByText('Edit profile').click();
    await page.getByLabel('Store name').fill('Made There');
    await button('Save profile').click();
    await page.getByRole('heading', { name: 'Made There' }).waitFor();
    await carryOut('Suspend', 'Yes, suspend');
    await carryOut('Remove', 'Yes, remove');
    expect((await support.as('store', 'auth0|boss').get('/api/memberships')).items).toEqual([]);
    await visit('/stores?standing=suspended&search=there', DESKTOP);
    await rowsAre('Made There');
    await expectUsable(page, 'stores');
  });

  test('a rider is created and suspended, and their app says so', async () => {
    await visit('/riders');
    await carryOut('New rider', 'Create rider', { 'Rider ID': 'demo-rider' });
    await carryOut('Suspend', 'Yes, suspend');
    await expectUsable(page, 'rider-page');
    await page.goBack();
    await isTaken('New rider', 'Create rider', { 'Rider ID': 'demo-rider' });
    await button('Suspended').click();
    await rowsAre('demo-rider');
    await switchRole(page, 'rider');
    await shows('An operator has suspended you.');
    expect(await button('Go online').count()).toBe(0);
    await expectUsable(page, 'rider-suspended');
    await visit('/riders/demo-rider');
    await carryOut('Reinstate', 'Yes, reinstate');
    await switchRole(page, 'rider');
    await button('Go online').waitFor();
  });

  test('a customer is created, suspended across a cut network, and edited', async () => {
    await visit('/customers');
    await isTaken('New customer', 'Create customer', { 'Customer ID': 'demo-customer', Name: 'Other' });
    await carryOut('New customer', 'Create customer', { 'Customer ID': 'by-phone', Name: 'Phone customer' });
    await button('Suspend').waitFor();
    await page.route('**/api/consumers/*', (route) => route.abort());
    await submit('Suspend', 'Yes, suspend');
    await page.getByRole('dialog').getByText('Tiffin cannot be reached.').waitFor();
    await page.unrouteAll();
    await button('Yes, suspend').dblclick();
    await button('Reinstate').waitFor();
    await carryOut('Edit', 'Save customer', { 'E-mail (optional)': 'phone@example.com' });
    await page.goBack();
    await search('PHONE@');
    await button('Suspended').click();
    await page.reload();
    await rowsAre('Phone customer');
    await expectUsable(page, 'customers');
  });

  test('a coupon is created, edited, suspended and resumed', async () => {
    const fields = { Discount: '1500', 'Uses in all': '20', 'Expires (optional)': '2040-03-01T09:30' };
    await visit('/coupons');
    await carryOut('New coupon', 'Create coupon', { Code: 'SPRING', ...fields });
    await shows(/Mar 1, 2040, 9:30/);
    await carryOut('Edit', 'Save coupon', { 'Uses for each customer': '', 'Store’s share, in percent': '12.5' });
    await carryOut('Suspend', 'Yes, suspend');
    await expectUsable(page, 'coupon-page');
    await carryOut('Resume', 'Yes, resume');
    await page.goBack();
    await isTaken('New coupon', 'Create coupon', { Code: 'spring', ...fields, Discount: '9' });
    const stored = { standing: 'active', amount: 1500, usesPerConsumer: null, storeShareBp: 1250 };
    expect(await support.operator.get('/api/coupons/SPRING')).toMatchObject(stored);
    await search('spr');
    await rowsAre('SPRING');
    await button('New coupon').click();
    await expectUsable(page, 'coupon-new');
  });
}
