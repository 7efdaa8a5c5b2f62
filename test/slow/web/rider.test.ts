import { mintToken } from '@tiffin/data-folder';
import type { Locator, Page } from 'playwright-core';
import { eventually } from '../../support/eventually.ts';
import { describeWith } from '../../support/programs.ts';
import { expectUsable, SMALL_PHONE, startWebApp, untilClicked } from './browser.ts';

const CONTACT = { phone: '010 5550 0100', riderNote: 'Ring <b>twice</b>', tip: 1500 };
const PERSONAL = /Test customer|Test Lane|5550 ?0100|twice/;

const short = (id: string) => id.slice(-6);
const button = (place: Page | Locator, name: string) => place.getByRole('button', { name, exact: true });
const press = (place: Page | Locator, name: string) => button(place, name).click();
const shows = (place: Page | Locator, text: string | RegExp) => place.getByText(text).first().waitFor();
const lacks = (place: Page | Locator, text: string | RegExp) => place.getByText(text).waitFor({ state: 'detached' });
const job = (page: Page, id: string) => page.getByRole('article', { name: `Job ${short(id)}` });
const notice = (page: Page, id: string) => page.getByRole('region', { name: `Lost job ${short(id)}` });
const card = (page: Page, id: string) => page.getByRole('article', { name: `Order ${short(id)}` });
const shownAndStored = (page: Page) =>
  page.evaluate('document.body.innerHTML + JSON.stringify([{ ...sessionStorage }, { ...localStorage }])');

/** Gives a function that taps where the button is now, whatever is there by then. */
async function fingerOn(target: Locator) {
  await target.click({ trial: true });
  const { x, y, width, height } = await target.boundingBox();
  return () => target.page().touchscreen.tap(x + width / 2, y + height / 2);
}

describeWith(['chromium'])('a phone', () => {
  let app, support, operator, reads, shop;
  const pages: Page[] = [];
  beforeAll(async () => {
    app = await startWebApp({ TIFFIN_RATE_LIMIT: '0' });
    process.env.TIFFIN_TEST_EMBEDDED = app.up.data;
    for (const name of ['lifecycle', 'shop', 'stack']) {
      support = { ...support, ...(await import(`../../support/${name}.ts`)) };
    }
    ({ operator, reads } = support);
  });
  beforeEach(async () => void (shop = await support.openShop()));
  // Riders are shared by all stores, so each test starts with none online and no delivery open.
  afterEach(async () => {
    await Promise.all(pages.splice(0).map((page) => page.close()));
    for (const { id } of (await operator.get('/api/riders?available=true')).items) await setAvailable(id, false);
    for (const { orderId } of (await operator.get('/api/deliveries')).items) {
      await operator.post(`/api/orders/${orderId}/cancel`);
      await reads(`/api/deliveries/${orderId}`, { state: 'CANCELED' });
    }
    expect(app.faults.splice(0)).toEqual([]);
  });
  afterAll(() => app?.stop());

  const setAvailable = (id: string, available: boolean) => operator.put(`/api/riders/${id}`, { available });

  async function useToken(page: Page, role, id: string): Promise<void> {
    await page.getByText('Use a token').click();
    await page.getByLabel('Token').fill(await mintToken(app.up.data, role, id));
    await press(page, 'Sign in with the token');
  }

  async function phoneOf(role, id: string): Promise<Page> {
    const page = await app.newPage({ viewport: SMALL_PHONE, hasTouch: true });
    pages.push(page);
    await page.goto(`${app.url}/#/${role}`);
    if (role === 'customer') await press(page, 'Sign in');
    await useToken(page, role, id);
    if (role === 'customer') await page.getByRole('link', { name: 'My orders' }).click();
    return page;
  }

  async function newRider(): Promise<{ riderId: string; page: Page }> {
    const riderId = support.unique('rider');
    await setAvailable(riderId, true);
    return { riderId, page: await phoneOf('rider', riderId) };
  }

  /** An order that the one rider who is online has picked up. */
  async function carried(changes?): Promise<string> {
    const { id } = await support.ready(shop, changes);
    await reads(`/api/deliveries/${id}`, { state: 'ASSIGNED' });
    await operator.post(`/api/deliveries/${id}/pickup`);
    return id;
  }

  describe("a rider's", () => {
    test('tells of a job while it shows the earnings, and shows one whose pay is not known', async () => {
      const { page } = await newRider();
      await page.getByRole('link', { name: 'Earnings' }).click();
      await shows(page, 'Owed to you: ₩0');
      const { id } = await support.cooking(shop);
      await reads(`/api/deliveries/${id}`, { state: 'ASSIGNED' });
      const json = { ...(await operator.get(`/api/deliveries/${id}`)), pay: null };
      await page.route(`**/api/deliveries/${id}`, (route) => route.fulfill({ json }));
      await page.getByRole('link', { name: `order ${short(id)}` }).click();
      expect(await job(page, id).innerText()).toMatch(/Your pay\s+Not available right now/);
    });

    test('shows the job only while it is theirs, and a second tap after Pick up delivers nothing', async () => {
      const { page } = await newRider();
      const { id } = await support.cooking(shop, CONTACT);
      await shows(job(page, id), 'Test customer');
      expect(await job(page, id).innerText()).toMatch(
        /pay\s+₩3,000\s+Tip\s+₩1,500.*12 Test Lane.*010 5550 0100.*Ring <b>twice<\/b>.*2 × Rice/s,
      );
      const place = await button(page, 'Pick up').boundingBox();
      expect(place.height).toBeGreaterThanOrEqual(56);

      await press(page, 'Pick up');
      await shows(page, 'has not marked the food ready');
      expect(await button(page, 'Pick up').boundingBox()).toEqual(place);
      await expectUsable(page, 'rider-too-early');
      await shop.store.post(`/api/tickets/${id}/ready`);
      await lacks(page, 'has not marked the food ready');

      await page.context().setOffline(true);
      await press(page, 'Pick up');
      await shows(job(page, id), 'cannot be reached');
      await expectUsable(page, 'rider-cut-off');
      await page.context().setOffline(false);
      await page.getByText('cannot be reached').first().waitFor({ state: 'detached' });

      const tap = await fingerOn(button(page, 'Pick up'));
      await tap();
      await button(page, 'Hand over').waitFor();
      await untilClicked(page, tap);
      // However late that tap came, at worst it has opened the question.
      await page.keyboard.press('Escape');
      await fingerOn(button(page, 'Hand over'));
      await tap();
      await tap();
      await fingerOn(button(page, 'Yes, it is delivered'));
      expect(await operator.get(`/api/deliveries/${id}`)).toMatchObject({ state: 'PICKED_UP' });
      await expectUsable(page, 'rider-hand-over');

      await press(page, 'Yes, it is delivered');
      await shows(page, `You delivered order ${short(id)}.`);
      await reads(`/api/orders/${id}`, { stage: 'delivered' });
      expect(await shownAndStored(page)).not.toMatch(PERSONAL);
    });

    test('keeps a cancellation after pickup until it is dismissed, through a reload and the next job', async () => {
      const { page } = await newRider();
      const earlier = await carried();
      await operator.post(`/api/deliveries/${earlier}/complete`);
      await shows(page, `You delivered order ${short(earlier)}.`);
      const id = await carried(CONTACT);
      await shows(job(page, id), 'Picked up');

      await operator.post(`/api/orders/${id}/cancel`);
      await shows(notice(page, id), 'was canceled. Do not deliver it.');
      await shows(page, 'No job yet');
      expect(await shownAndStored(page)).not.toMatch(PERSONAL);
      expect(await page.getByText('You delivered').count()).toBe(0);

      const next = await support.accepted(shop);
      await job(page, next.id).waitFor();
      await page.reload();
      await job(page, next.id).waitFor();
      await shows(notice(page, id), 'was canceled.');
      await expectUsable(page, 'rider-canceled');
      await press(page, 'Dismiss');
      await page.reload();
      await job(page, next.id).waitFor();
      expect(await notice(page, id).count()).toBe(0);
    });

    test('tells both riders of a handover, and the second one cannot deliver', async () => {
      const first = await newRider();
      const id = await carried(CONTACT);
      await shows(job(first.page, id), 'You hand it to the customer.');
      await press(first.page, 'Hand over');
      const { riderId, page } = await newRider();
      await operator.post(`/api/deliveries/${id}/assign`, { riderId });

      await shows(notice(first.page, id), 'another rider. Hand the food to them.');
      await shows(first.page, 'No job yet');
      expect(await first.page.getByRole('dialog').count()).toBe(0);
      expect(await shownAndStored(first.page)).not.toMatch(PERSONAL);
      await shows(job(page, id), 'You take this order over from another rider.');
      await shows(job(page, id), CONTACT.phone);
      await expectUsable(page, 'rider-taken-over');

      await press(page, 'Could not deliver');
      await page.getByLabel('I cannot find the address').check();
      await expectUsable(page, 'rider-could-not-deliver');
      await press(page, 'Yes, end the job');
      await shows(notice(page, id), 'was not delivered.');
      await expectUsable(page, 'rider-failed');
      await reads(`/api/orders/${id}`, { stage: 'undelivered', undelivered: { reason: 'wrong_address' } });
    });

    test('says that a store needs more time, and declines twice although the first answer was lost', async () => {
      const { riderId, page } = await newRider();
      const { id } = await support.cooking(shop);
      await job(page, id).waitFor();
      await shop.store.post(`/api/tickets/${id}/delay`, { readyInMinutes: 60 });
      await shows(notice(page, id), 'The store needs more time for it, so you need not wait.');
      await expectUsable(page, 'rider-store-delayed');

      await page.route('**/decline', (route) => route.fetch().then(() => route.abort()), { times: 1 });
      for (let n = 0; n < 2; n++) {
        await operator.post(`/api/deliveries/${id}/assign`, { riderId });
        await press(page, 'Decline');
        await press(page, 'Yes, decline it');
        await shows(page, `You declined order ${short(id)}.`);
      }
      await reads(`/api/riders/${riderId}`, {
        recentJobs: ['declined', 'declined', 'store_delayed'].map((outcome) => ({ outcome })),
      });
    });

    test('says why they are offline after a timeout, and gives a job back on a decline or a sign-out', async () => {
      const { riderId, page } = await newRider();
      const { id } = await support.ready(shop);
      await reads(`/api/deliveries/${id}`, { state: 'ASSIGNED', foodReady: true });
      await support.sql(
        'delivery',
        `update deliveries set ready_at = ready_at - interval '1h', changed_at = changed_at - interval '1h'
         where order_id = $1`,
        [id],
      );
      await shows(notice(page, id), 'you did not pick it up in time');
      await shows(page, 'You were taken offline');
      await expectUsable(page, 'rider-timed-out');

      // Nobody else is free, so the job comes back.
      await press(page, 'Go online');
      await job(page, id).waitFor();
      expect(await page.getByText('in time').count()).toBe(0);
      await press(page, 'Sign out');
      await reads(`/api/riders/${riderId}`, { available: false, orderId: null });

      await useToken(page, 'rider', riderId);
      await shows(page, `Going offline gave order ${short(id)} back.`);
      await press(page, 'Go online');
      await press(page, 'Decline');
      await press(page, 'Yes, decline it');
      await reads(`/api/riders/${riderId}`, {
        recentJobs: ['declined', 'went_offline', 'timed_out'].map((outcome) => ({ orderId: id, outcome })),
      });

      await page.context().setOffline(true);
      await press(page, 'Sign out');
      await shows(page, 'You are signed out, but may still be online');
      expect(await shownAndStored(page)).not.toMatch(/eyJ/);
    });
  });

  describe("a customer's", () => {
    async function makeLate(id: string): Promise<void> {
      const longAgo = new Date(Date.now() - 2 * 3_600_000);
      await support.sql('order', 'update orders set expected_at = $2, promised_at = $2 where id = $1', [id, longAgo]);
    }

    test('has the expected time, and cancels a late order until it is picked up', async () => {
      const page = await phoneOf('customer', shop.customer.id);
      const { id, expectedAt } = await support.cooking(shop);
      const time = new Date(expectedAt).toLocaleString('en-US', { timeStyle: 'short', timeZone: 'Asia/Seoul' });
      await shows(card(page, id), new RegExp(`ready at the store by .*${time.replace(/\s/, '\\s')}`));
      await shows(card(page, id), 'Cooking has begun');
      expect(await button(page, 'Cancel order').count()).toBe(0);
      await expectUsable(page, 'customer-expected');

      await makeLate(id);
      await shows(card(page, id), 'This order is late.');
      await expectUsable(page, 'customer-late');
      await shop.store.post(`/api/tickets/${id}/delay`, { readyInMinutes: 30 });
      await shows(card(page, id), 'This order is late. The store now expects it to be ready by');
      await press(page, 'Cancel order');
      await press(page, 'Yes, cancel it');
      await shows(card(page, id), '₩23,000 was refunded to your card.');
      await lacks(page, 'This order is late.');

      const second = await support.ready(shop);
      await makeLate(second.id);
      await press(card(page, second.id), 'Cancel order');
      await (await support.riderOf(second.id)).post(`/api/deliveries/${second.id}/pickup`);
      await shows(card(page, second.id), 'A rider has picked it up');
      await press(page, 'Yes, cancel it');
      await shows(page.getByRole('dialog'), 'A rider has picked the order up.');
      await press(page, 'Go back');
      expect(await button(page, 'Cancel order').count()).toBe(0);

      await operator.post(`/api/deliveries/${second.id}/fail`, { reason: 'food_damaged' });
      await shows(card(page, second.id), 'Support looks into it.');
      await operator.post(`/api/orders/${second.id}/resolve`, { fault: 'store' });
      await shows(
        card(page, second.id),
        'The food was damaged on the way. Support decided that the store was at fault',
      );
      await shows(card(page, second.id), '₩23,000 was refunded to your card.');
      await expectUsable(page, 'customer-undelivered');
    });

    test('has what the store removed with its refund, and a pickup that was not collected', async () => {
      await shop.store.put(`/api/stores/${shop.store.id}`, { ...shop.profile, pickup: true });
      const page = await phoneOf('customer', shop.customer.id);
      const pickup = { fulfilment: 'pickup', address: undefined };
      await eventually(async () =>
        expect(await shop.customer.post('/api/quotes', shop.checkout(pickup))).toMatchObject({ problems: [] }),
      );
      async function withoutOneRice(changes): Promise<string> {
        const { id, lines } = await support.cooking(shop, changes);
        await shop.store.post(`/api/tickets/${id}/remove-lines`, { lines: [{ lineId: lines[0].lineId, quantity: 1 }] });
        return id;
      }

      const owed = await withoutOneRice({ ...pickup, paymentMethod: 'pm_card_refundFail' });
      await shows(card(page, owed), 'Expected to be ready to collect by');
      await shows(card(page, owed), 'Your refund of ₩10,000 did not reach your card. It is with support');
      for (const step of ['ready', 'hand-over']) await shop.store.post(`/api/tickets/${owed}/${step}`);
      await button(card(page, owed), 'Ask for a refund').waitFor();
      expect(await card(page, owed).innerText()).not.toMatch(/Requested|ask again|decides on the refund/);
      await expectUsable(page, 'customer-refund-waits');

      const id = await withoutOneRice(pickup);
      await shows(card(page, id), 'Your refund of ₩10,000 has been paid.');
      await shows(card(page, id).getByRole('region', { name: 'Removed by the store' }), '1 × Rice');
      for (const step of ['ready', 'not-collected']) await shop.store.post(`/api/tickets/${id}/${step}`);
      await shows(card(page, id), 'Support looks into it.');
      await operator.post(`/api/orders/${id}/resolve`, { fault: 'customer' });
      await shows(card(page, id), /was not collected\..*it is not refunded/);
      await card(page, id).getByRole('link', { name: 'Order again' }).waitFor();
      await expectUsable(page, 'customer-not-collected');
    });
  });
});
