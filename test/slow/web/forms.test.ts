import { readFile } from 'node:fs/promises';
import { mintToken } from '@tiffin/data-folder';
import type { Page } from 'playwright-core';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { expectUsable, PHONE, startWebApp, switchRole, type WebApp } from './browser.ts';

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
    await shows('Total ₩10,500');
    await operator.put('/api/coupons/WELCOME', { amount: 500, uses: 1000, storeShareBp: 5000 });
    await button('Place order').dblclick({ delay: 150 });
    await shows('A price has just changed.');
    expect(await page.locator('form').innerText()).toMatch(/Total\s+₩12,000/);
    expect(await newOrders()).toEqual([]);

    // The page finds the next change itself. Coming back to the tab asks for a quote, as its poll does.
    await operator.put('/api/coupons/WELCOME', { amount: 300, uses: 1000, storeShareBp: 5000 });
    await page.evaluate('dispatchEvent(new Event("visibilitychange"))');
    await shows('The total has changed from ₩12,000 to ₩12,200.');
    await press('Place order');
    await page.getByText('The total has changed').waitFor({ state: 'detached' });
    await shows('A price has just changed.');
    expect(await newOrders()).toEqual([]);
    await press('Place order');
    await onOrders();
    expect(await newOrders()).toMatchObject([{ discount: 300, total: 12_200 }]);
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
        await shows('Choose whose changes to keep');
        await shows('Someone else has changed this');
        expect(await stored()).toBe(300);
      }
      await page.reload();
      await press('Use theirs');
      await save(600);
      await shows('Saved.');
      expect(await stored()).toBe(600);
    });

    test('keeps what is typed during a save through another tab and a reload, and does not call it saved', async () => {
      const field = page.getByLabel(label).first();
      await failNext('PUT', `**${path}`, (route) => field.fill('800').then(() => route.continue()));
      await save(700);
      await eventually(async () => expect(await stored()).toBe(700));
      await page.locator('.spinner').waitFor({ state: 'detached' });
      await shows('Unsaved changes');
      expect(await page.getByText('Saved.').count()).toBe(0);
      await page.getByRole('link', { name: /^Tickets/ }).click();
      await follow(`unsaved changes to the ${tab.toLowerCase()}`);
      await page.reload();
      expect(await field.inputValue()).toBe('800');
      await press(`Save ${tab.toLowerCase()}`);
      await shows('Saved.');
      expect(await stored()).toBe(800);
    });
  });

  describe("a store's editors", () => {
    const STORE = '/api/stores/noodle-bar';
    const MENU = `${STORE}/menu`;
    const large = { id: 'large', name: 'Large', price: 1500, allergens: [] };
    const size = {
      id: 'size',
      name: 'Size',
      min: 1,
      max: 1,
      options: [{ id: 'small', name: 'Small', price: 0 }, large],
    };
    const ramen = {
      id: 'ramen',
      name: 'Ramen',
      price: 9000,
      category: 'Bowls',
      description: 'With egg.\nHot.',
      imageUrl: '/demo/ramen.svg',
      allergens: ['egg', 'nuts (almond, hazel)'],
      taxBp: 770,
      optionGroups: ['size'],
    };
    const tea = { id: 'tea', name: 'Tea', price: 2000 };
    const group = (name: string) => page.getByRole('group', { name, exact: true });
    const pressIn = (place, name: string) => place.getByRole('button', { name, exact: true }).click();
    const complaint = (field) =>
      field
        .and(page.locator('[aria-invalid]:focus'))
        .evaluate((it) => document.getElementById(it.getAttribute('aria-describedby')).firstChild.textContent);

    async function open(tab: string, items: object[] = [ramen, tea]): Promise<void> {
      await operator.put(MENU, { items, optionGroups: [size] });
      await switchRole(page, 'store', 'noodle-bar');
      await follow(tab);
    }
    async function saveMenu(): Promise<void> {
      await press('Save menu');
      await shows('Saved.');
    }

    test("a save keeps options, another device's edits and a sold-out tap that comes in between", async () => {
      await open('Menu');
      await group('Item 2').getByLabel('Price').fill('2500');
      await group('Item 1').getByLabel('Price').fill('9500');
      const gyoza = { id: 'gyoza', name: 'Gyoza', price: 5000 };
      const options = [size.options[0], { ...large, soldOut: true }];
      const theirs = { items: [{ ...ramen, name: 'Miso ramen', price: 9900 }, gyoza, tea], optionGroups: [size] };
      await operator.put(MENU, theirs);
      await press('Save menu');
      await shows('Miso ramen · Price: they made it “9900”.');
      await expectUsable(page, 'menu-conflict');
      await press('Keep mine');

      const tapped = { items: theirs.items.with(2, { ...tea, soldOut: true }), optionGroups: [{ ...size, options }] };
      await failNext('PUT', `**${MENU}`, (route) => operator.put(MENU, tapped).then(() => route.continue()));
      await saveMenu();
      expect(await operator.get(MENU)).toEqual({
        items: [
          { ...ramen, name: 'Miso ramen', price: 9500 },
          gyoza,
          { ...tea, price: 2500, soldOut: true, offSale: true },
        ],
        optionGroups: [{ ...size, options }],
      });
    });

    test('one of 500 dishes gets details and a new group, and a fault is shown at its field on another page', async () => {
      const dishes = Array.from({ length: 500 }, (_, n) => ({ id: `dish-${n}`, name: `Dish ${n}`, price: 1000 }));
      await open('Menu', dishes);
      await press('Add group');
      await page.keyboard.type('Extras');
      await group('Option 1').getByLabel('Option').fill('Egg');
      await group('Option 1').getByLabel('Extra cost').fill('700');
      await group('Option 1').getByLabel('Allergens').selectOption('some');
      await group('Option 1').getByLabel('Contains', { exact: true }).fill('egg, soy,');

      const [search, dish] = [page.getByLabel('Find a dish'), group('Item 400')];
      await press('Next');
      await group('Item 26').waitFor();
      await search.fill('399');
      await pressIn(dish, 'Details');
      await dish.getByLabel('Category').fill('Bowls');
      await dish.getByLabel('Tax included').fill('8.1');
      await dish.getByLabel('Allergens').selectOption('none');
      await dish.getByLabel('Offer a group').selectOption('Extras (Egg)');
      await dish.getByLabel('Picture URL').fill('bowl.jpg');
      await search.fill('');
      await dish.waitFor({ state: 'detached' });
      await press('Save menu');
      expect(await complaint(dish.getByLabel('Picture URL'))).toBe(
        'This must be an https URL, or a path on this site.',
      );
      await expectUsable(page, 'menu-editor');
      await dish.getByLabel('Picture URL').fill('/demo/ramen.svg');
      await pressIn(group('Item 1'), 'Details');
      await pressIn(group('Item 1'), 'Move down');
      await pressIn(group('Item 3'), 'Details');
      await button('Remove dish Dish 2').dblclick();
      await saveMenu();

      const { items, optionGroups } = await operator.get(MENU);
      const extras = {
        name: 'Extras',
        min: 0,
        max: 1,
        options: [{ name: 'Egg', price: 700, allergens: ['egg', 'soy'] }],
      };
      expect(optionGroups).toMatchObject([size, extras]);
      const details = { category: 'Bowls', taxBp: 810, allergens: [], imageUrl: '/demo/ramen.svg' };
      const edited = dishes.with(399, { ...dishes[399], ...details, optionGroups: [optionGroups[1].id] });
      expect(items).toEqual([dishes[1], dishes[0], ...edited.slice(3)]);
    });

    test('a file with a bad row changes nothing, and a good one is imported after its check', async () => {
      await open('Menu');
      const before = await operator.get(MENU);
      const choose = (text: string) =>
        page
          .getByLabel('CSV file')
          .setInputFiles({ name: 'menu.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
      await page.getByText('Import or export').click();
      const [download] = await Promise.all([page.waitForEvent('download'), press('Download CSV')]);
      expect(await readFile(await download.path(), 'utf8')).toContain('Ramen');

      await choose('name,price\nUdon,8000\nSoba,cheap\n');
      await page.locator('td[data-title=Row]').getByText('3', { exact: true }).waitFor();
      expect(await button('Replace the menu').count()).toBe(0);
      await expectUsable(page, 'menu-file');

      await choose('name,price\nUdon,8000\nSoba,7000\n');
      await button('Replace the menu').waitFor();
      expect(await operator.get(MENU)).toEqual(before);
      await operator.put(MENU, { items: [tea] });
      await press('Replace the menu');
      await shows('The menu has changed since the file was checked');
      expect((await operator.get(MENU)).items).toEqual([tea]);
      await press('Replace the menu');
      await shows('Imported.');
      expect((await operator.get(MENU)).items).toMatchObject([{ name: 'Udon' }, { name: 'Soba', price: 7000 }]);
      expect(await group('Item 2').getByLabel('Name').inputValue()).toBe('Soba');
    });

    test('a new store is set up after a refusal, and starts closed', async () => {
      await open('Profile');
      await page.getByLabel('Address').fill('3 Unsaved Street');
      await press('Sign out');
      expect(await page.evaluate('JSON.stringify({ ...sessionStorage })')).not.toContain('Unsaved Street');
      await page.getByText('Use a token').click();
      await page.getByLabel('Token').fill(await mintToken(app.up.data, 'store', 'new-store'));
      await press('Sign in with the token');
      await follow('Register a new store');
      await page.getByLabel('Store name').fill('New Deli');
      await page.getByLabel('Address').fill(' ');
      await press('Register the store');
      expect(await complaint(page.getByLabel('Address'))).toBe('This must not be empty.');
      await page.getByLabel('Address').fill('4 New Street');
      await press('Register the store');
      await button('Open store').waitFor();
      expect(await operator.get('/api/stores/new-store')).toMatchObject({ name: 'New Deli', open: false });
    });

    test('hours and zones are saved, and a store that another device closes meanwhile stays closed', async () => {
      await operator.put(STORE, {
        ...(await operator.get(STORE)),
        hours: [],
        zones: [],
        closedDates: [],
        pickup: false,
      });
      await open('Profile');
      await page.getByLabel('Phone').fill('call us');
      await page.getByLabel('Minimum order').fill('12000');
      await page.getByLabel('pick their orders up').check();
      await press('Add hours');
      await group('Hours 1').getByLabel('To', { exact: true }).fill('02:00');
      await press('Add hours');
      await press('Add date');
      await page.getByLabel('Closed on').fill('2030-12-25');
      await press('Add zone');
      await group('Zone 1').getByLabel('Postcodes').fill('041, 042');
      await group('Zone 1').getByLabel('Fee').fill('1000');
      await press('Save profile');
      expect(await complaint(page.getByLabel('Phone'))).toBe('This must be a phone number, such as +82 2 555 0100.');
      await expectUsable(page, 'profile');

      await page.getByLabel('Phone').fill('02 555 0100');
      const close = async () =>
        operator.put(STORE, { ...(await operator.get(STORE)), open: false, address: '9 New Street' });
      await failNext('PUT', `**${STORE}`, (route) => close().then(() => route.continue()));
      await press('Save profile');
      await shows('Saved.');
      expect(await operator.get(STORE)).toMatchObject({
        open: false,
        address: '9 New Street',
        phone: '02 555 0100',
        minimumOrder: 12_000,
        pickup: true,
        hours: ['mon', 'tue'].map((day) => ({ day, from: '11:00', to: '02:00' })),
        closedDates: ['2030-12-25'],
        zones: [{ postcodes: ['041', '042'], deliveryFee: 1000 }],
      });
    });
  });
});
