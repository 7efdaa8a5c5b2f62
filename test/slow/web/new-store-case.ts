// It borrows another suite's stack, since starting one takes long.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { eventually } from '../../support/eventually.ts';
import { expectUsable, PHONE, switchRole, type WebApp } from './browser.ts';

export function newStoreCase(borrow: () => { app: WebApp; page: Page }): void {
  test('a new store goes from registration to its first payout by the screens alone', async () => {
    const { app, page } = borrow();
    const press = (name: string, within: Page | Locator = page) =>
      within.getByRole('button', { name, exact: true }).click();
    const follow = (name: string) => page.getByRole('link', { name, exact: true }).first().click();
    const row = (text: string) => page.getByRole('row').filter({ hasText: text });
    const shows = (text: string | RegExp, within: Page | Locator = page) =>
      within.getByText(text).filter({ visible: true }).first().waitFor();
    async function confirm(name: string): Promise<void> {
      await page.getByRole('button', { name, exact: true }).press('Enter');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
    await page.setViewportSize(PHONE);

    await switchRole(page, 'store', 'new-owner');
    await follow('Register a new store');
    await page.getByLabel('Store name').fill('First Deli');
    await page.getByLabel('Address').fill('4 New Street');
    await page.getByLabel('E-mail').fill('first-deli@example.com');
    await press('Register the store');
    await follow('write the menu');
    await press('Add item');
    await page.keyboard.type('Soup');
    await page.getByLabel('Price').fill('10000');
    await press('Save menu');
    await shows('Saved.');
    await follow('Statement');
    await press('Set up payouts');
    await press('Finish');
    await shows('Your account at Stripe is ready for payouts.');

    await switchRole(page, 'operator');
    await follow('Stores');
    await follow('1 store waits for approval.');
    await follow('First Deli');
    await press('Set terms');
    await page.getByLabel('Commission, in percent').fill('10');
    await confirm('Save terms');
    await press('Approve');
    await confirm('Yes, approve');

    await switchRole(page, 'store', 'new-owner');
    await follow('Tickets');
    await press('Open store');

    await switchRole(page, 'customer');
    await follow('First Deli');
    await press('Add Soup');
    await press('Place order');
    await shows('Sent to store');

    await switchRole(page, 'store', 'new-owner');
    for (const step of ['Accept', 'Start cooking', 'Mark ready']) await press(step);

    await switchRole(page, 'rider');
    for (const step of ['Go online', 'Pick up', 'Hand over', 'Yes, it is delivered', 'Go offline']) await press(step);

    await switchRole(page, 'operator');
    await follow('Orders');
    await row('First Deli')
      .getByRole('link', { name: /^Order / })
      .click();
    await shows(/^Ready$/, page.getByRole('region', { name: 'Settlement', exact: true }));
    await follow('Payouts');
    await press('Start a run');
    await press('Pay now');
    await shows(/^Paid$/, row('new-owner'));

    // The price, less a commission of 10% and the VAT of 10% on that.
    await switchRole(page, 'store', 'new-owner');
    await follow('Statement');
    const payout = page
      .getByRole('region', { name: 'Payouts', exact: true })
      .getByRole('row')
      .filter({ hasText: '₩8,900' });
    await shows(/^Paid$/, payout);
    await expectUsable(page, 'first-payout');

    const folder = join(app.up.data, 'mail');
    await eventually(async () => {
      const mails = await Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), 'utf8')));
      expect(mails.filter((mail) => mail.includes('To: First Deli <first-deli@example.com>'))).toHaveLength(1);
    });
  });
}
