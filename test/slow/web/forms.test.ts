import type { Page } from 'playwright-core';
import { describeWith } from '../../support/programs.ts';
import { PHONE, startWebApp, switchRole, type WebApp } from './browser.ts';

describeWith(['chromium'])('forms', () => {
  let app: WebApp;
  let page: Page;
  let operator;
  let earlier: number;
  beforeAll(async () => {
    app = await startWebApp();
    operator = await app.as('operator', 'tests');
  });
  beforeEach(async () => {
    page = await app.signIn({ viewport: PHONE });
    earlier = (await operator.get('/api/orders')).items.length;
  });
  afterEach(async () => {
    await page.close();
    expect(app.faults).toEqual([]);
  });
  afterAll(() => app?.stop());

  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const press = (name: string) => button(name).click();
  const follow = (name: string) => page.getByRole('link', { name, exact: true }).click();
  const shows = (text: string) => page.getByText(text).first().waitFor();
  const newOrders = async () => (await operator.get('/api/orders')).items.toReversed().slice(earlier);
  const onOrders = () => page.getByRole('article').first().waitFor();

  /** Has the next request with this method fail in that way. */
  async function failNext(method: string, pattern: string, fail): Promise<void> {
    let failed = false;
    await page.route(pattern, (route) => {
      if (failed || route.request().method() !== method) return route.fallback();
      failed = true;
      return fail(route);
    });
  }
  const loseAnswer = (route) => route.fetch().then(() => route.abort());

  async function fillBasket(): Promise<void> {
    await follow('Demo Curry House');
    await press('Add Dal with rice');
  }

  async function checkOutAndFail(fail): Promise<void> {
    await fillBasket();
    await failNext('POST', '**/api/orders', fail);
    await press('Place order');
    await page.getByRole('alert').waitFor();
  }

  test.each([
    ['a cut network', (route) => route.abort()],
    ['a 503', (route) => route.fulfill({ status: 503, json: { code: 'overloaded', detail: 'Too many.' } })],
  ])('after %s, checkout sends what the screen shows', async (_, fail) => {
    await checkOutAndFail(fail);
    await press('Add Garlic naan');
    await page.getByLabel('Delivery address').fill('7 New Street');
    await press('Place order');
    await onOrders();
    expect(await newOrders()).toMatchObject([{ address: '7 New Street', total: 16_000 }]);
  });

  test('an order that went through unanswered is not placed again after an edit, and the customer is told', async () => {
    await checkOutAndFail(loseAnswer);
    await press('Add Garlic naan');
    await press('Place order');
    await shows('Your earlier order did go through');
    expect(await newOrders()).toMatchObject([{ total: 12_500 }]);
  });

  test('nor after a reload and a visit to another page, until the customer has seen their orders', async () => {
    await checkOutAndFail(loseAnswer);
    await page.reload();
    await follow('Stores');
    await fillBasket();
    await press('Place order');
    await onOrders();
    expect(await newOrders()).toHaveLength(1);

    await follow('Stores');
    await checkOutAndFail(loseAnswer);
    await follow('My orders');
    await page
      .getByRole('article')
      .nth(earlier + 1)
      .waitFor();
    await follow('Stores');
    await fillBasket();
    await press('Place order');
    await onOrders();
    expect(await newOrders()).toHaveLength(3);
  });

  test('with a coupon, the customer pays only a total that they have seen', async () => {
    await fillBasket();
    await page.getByLabel('Coupon').fill('WELCOME');
    await button('Place order').dblclick({ delay: 150 });
    await shows('With the coupon you pay ₩10,500.');
    await operator.put('/api/coupons/WELCOME', { amount: 500, uses: 1000, storeShareBp: 5000 });
    await press('Place order');
    await shows('A price has just changed.');
    expect(await page.locator('form').innerText()).toMatch(/Total\s+₩12,000/);
    expect(await newOrders()).toEqual([]);
    await press('Place order');
    await onOrders();
    expect(await newOrders()).toMatchObject([{ discount: 500, total: 12_000 }]);
  });

  test('a credit that went through unanswered is not given again after an edit', async () => {
    await page.goto(`${app.url}/#/operator/credits`);
    await press('Give a credit');
    const fields = { storeId: 'pizzeria', consumerId: 'demo-customer', amount: '500', reason: 'Late' };
    for (const [name, text] of Object.entries(fields)) await page.locator(`[name=${name}]`).fill(text);
    await failNext('POST', '**/api/settlement/credits', loseAnswer);
    await press('Give credit');
    await shows('Tiffin cannot be reached.');
    await page.getByLabel('Reason').fill('Very late');
    await press('Give credit');
    await shows('Your earlier attempt did go through');
    expect((await operator.get('/api/settlement/credits')).items).toMatchObject([{ reason: 'Late' }]);
  });

  describe.each([
    [
      'Menu',
      '/api/stores/pizzeria/menu',
      'Price',
      (it) => it.items[0].price,
      (n) => ({ items: [{ id: 'a', name: 'A', price: n }] }),
    ],
    ['Profile', '/api/stores/pizzeria', 'Delivery fee', (it) => it.deliveryFee, (deliveryFee) => ({ deliveryFee })],
  ])('the editor of the %s', (tab, path, label, amountIn, withAmount) => {
    const stored = async () => amountIn(await operator.get(path));
    const setElsewhere = async (n) => operator.put(path, { ...(await operator.get(path)), ...withAmount(n) });
    async function save(amount: number): Promise<void> {
      await page.getByLabel(label).first().fill(String(amount));
      await press(`Save ${tab.toLowerCase()}`);
    }
    beforeEach(async () => {
      await switchRole(page, 'store', 'pizzeria');
      await follow(tab);
      await page.getByLabel(label).first().waitFor();
    });

    test('saves after a lost answer, and after the store was closed', async () => {
      await failNext('PUT', `**${path}`, loseAnswer);
      await save(100);
      await shows('Tiffin cannot be reached.');
      await press('Close store');
      await button('Open store').waitFor();
      await save(200);
      await shows('Saved.');
      expect([await stored(), (await operator.get('/api/stores/pizzeria')).open]).toEqual([200, false]);
      await press('Open store');
      await button('Close store').waitFor();
    });

    test("does not write over someone else's change, however late it comes", async () => {
      await failNext('PUT', `**${path}`, (route) => setElsewhere(300).then(() => route.continue()));
      for (const amount of [400, 500]) {
        await save(amount);
        await shows('Someone else has changed this');
        expect(await stored()).toBe(300);
      }
      await page.reload();
      await save(600);
      await shows('Saved.');
      expect(await stored()).toBe(600);
    });
  });
});
