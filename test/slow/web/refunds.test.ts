import { describeWith } from '../../support/programs.ts';
import { PHONE, startWebApp, switchRole } from './browser.ts';

describeWith(['chromium'])('refunds on a phone', () => {
  let app, support;
  beforeAll(async () => {
    app = await startWebApp();
    process.env.TIFFIN_TEST_EMBEDDED = app.up.data;
    for (const name of ['card-processor', 'lifecycle', 'settlement', 'stack']) {
      support = { ...support, ...(await import(`../../support/${name}.ts`)) };
    }
  });
  afterAll(() => app?.stop());

  test('an operator names the fault of a refund made by hand, and the customer gets the rest, points included', async () => {
    const { as, payable, reads, refund, refundByHand, settles, shopWithTerms } = support;
    const [customer, store] = [as('customer', 'demo-customer'), await shopWithTerms({ price: 100_000 })];
    const approved = async (changes) =>
      reads(`/api/orders/${(await customer.post('/api/orders', store.checkout(changes))).id}`, { state: 'APPROVED' });
    const shop = { ...store, customer, approved };
    await payable(shop);
    await reads('/api/consumers/demo-customer', { points: 2000 });
    const { id } = await payable(shop, { lines: [{ itemId: 'tea', quantity: 1 }], points: 2000 });
    await refundByHand(id, 1000);

    const page = await app.signIn({ viewport: PHONE });
    await switchRole(page, 'operator');
    await page.goto(`${app.url}/#/operator/orders/${id}`);
    await page.getByText('A refund was made at the card processor.').waitFor();
    await page.getByRole('button', { name: 'Decide fault' }).click();
    await page.getByLabel('Whose fault').selectOption('platform');
    const decide = page.getByRole('button', { name: 'Decide for good' });
    await page.context().setOffline(true);
    await decide.click();
    await page.getByRole('alert').first().waitFor();
    await page.context().setOffline(false);
    await decide.dblclick();
    await settles(id, { state: 'READY', fault: 'platform' });
    await page.reload();
    await page.getByText('Made at the card processor.').waitFor();
    expect(await page.getByRole('button', { name: 'Decide fault' }).count()).toBe(0);

    await switchRole(page, 'customer');
    await page.getByRole('link', { name: 'Orders' }).click();
    const card = page.getByRole('article').first();
    await card.getByRole('button', { name: 'Ask for a refund' }).click();
    expect(await card.getByLabel('Amount').inputValue()).toBe('4000');
    await refund(shop, id, undefined, 'store');
    await page.reload();
    await card.getByText('Refund of ₩4,000, ₩2,000 of it as points').waitFor();
    expect(await card.getByRole('button', { name: 'Ask for a refund' }).count()).toBe(0);
    expect(app.faults).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
  });
});
