import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { consumerContact, orderBill, orderEvents, priceFrom, settlementEvents, storeContact } from '@tiffin/contracts';
import { startTestbed } from '@tiffin/testing';
import { pino } from 'pino';
import PostalMime from 'postal-mime';
import { orderFacts, refundOf } from '../../../../test/support/settlement-facts.ts';
import { startSmtpServer } from '../../../../test/support/smtp-server.js';
import service from '../index.ts';
import { mailer, smtpOptions } from './mailer.ts';

const ADDRESS = 'customer@example.test';
let testbed, smtp, mails, logged, reply, customer, store, dish;

async function start(settings?) {
  [mails, logged, reply, dish] = [[], '', undefined, 'Rice'];
  customer = { name: 'Customer', email: ADDRESS };
  store = { name: 'Deli', email: 'deli@example.test' };
  smtp = await startSmtpServer(
    async ({ to, raw }) => mails.push({ recipients: to, ...(await PostalMime.parse(raw)) }),
    () => reply,
  );
  const log = pino({ level: 'debug' }, { write: (line) => (logged += line) });
  testbed = await startTestbed([service], {
    log,
    settings: { TIFFIN_CURRENCY: 'USD', ...(settings ?? smtp.settings) },
  });
  testbed.answer(consumerContact, () => customer);
  testbed.answer(storeContact, () => store);
  testbed.answer(orderBill, () => ({
    storeId: 'deli',
    consumerId: 'c',
    fulfilment: 'delivery',
    lines: [{ itemId: 'rice', name: dish, price: 1000, quantity: 2, options: [{ id: 'l', name: 'Large', price: 0 }] }],
    price: priceFrom({ food: 2000, delivery_fee: 350, store_discount: 100, platform_discount: 100, tip: 5 }),
    taxes: [{ taxBp: 750, amount: 1800, tax: 126 }],
    refunds: [],
  }));
}

afterEach(async () => {
  await testbed?.stop();
  await smtp?.stop();
  [testbed, smtp] = [];
});

const deliver = (order = orderFacts()) => testbed.deliver(orderEvents.OrderDelivered, order);
const plain = (text) => text.replaceAll('\u00a0', ' ');

test("a receipt adds up in the installation's currency, and is sent once however often its order is announced", async () => {
  await start();
  const order = orderFacts();
  for (const type of ['OrderDelivered', 'OrderDelivered', 'OrderRepublished'])
    await testbed.deliver(orderEvents[type], order);
  expect(mails).toMatchObject([{ recipients: [ADDRESS], messageId: `<receipt.${order.orderId}@tiffin.test>` }]);
  expect(plain(mails[0].text)).toContain(
    '2 x Rice, Large: USD 20.00\nDelivery: USD 3.50\nCoupon: -USD 2.00\nTip: USD 0.05\nTotal: USD 21.55\n\n' +
      'Includes USD 1.26 tax at 7.5%, in USD 18.00.',
  );
});

test('each refund has a mail of its own, and a lost dispute has none', async () => {
  await start();
  const refunds = [refundOf(500, 'SUCCEEDED'), { ...refundOf(300, 'SUCCEEDED'), card: 200, points: 100 }];
  const order = orderFacts({ refunds: [...refunds, { ...refundOf(900, 'SUCCEEDED'), dispute: true }] });
  for (const { id } of order.refunds) await testbed.deliver(orderEvents.RefundSucceeded, { ...order, refundId: id });
  expect(mails.map(({ text }) => plain(text).trim().split('\n\n')[1])).toEqual([
    'To your card: USD 5.00',
    'To your card: USD 2.00\nAs points: USD 1.00',
  ]);
});

test('a store hears how each payout ends', async () => {
  await start();
  const payout = { payoutId: randomUUID(), storeId: 'deli', version: 1, amount: 1234, at: new Date().toISOString() };
  for (const state of ['PENDING', 'PAID', 'PAID', 'FAILED', 'REVERSED'])
    await testbed.deliver(settlementEvents.PayoutChanged, { ...payout, state, reversed: 0 });
  expect(mails.map(({ recipients, subject }) => [recipients, plain(subject)])).toEqual(
    ['has been sent', 'has failed', 'has been reversed'].map((end) => [
      [store.email],
      `A payout of USD 12.34 to Deli ${end}`,
    ]),
  );
});

test("users' text stays text in the headers and the HTML", async () => {
  await start();
  customer.name = 'A" <other@example.test>,\r\nBcc: other@example.test';
  store.name = '=?utf-8?Q?Bank?=\r\nBcc: other@example.test\r\n\r\n</title><script>';
  dish = '<img src=x>';
  await deliver();
  expect(mails).toMatchObject([{ recipients: [ADDRESS], to: [{ address: ADDRESS }] }]);
  const [{ headers, subject, html }] = mails;
  expect(headers.map(({ key }) => key)).not.toContain('bcc');
  expect(subject).toMatch(/from =\?utf-8\?Q\?Bank\?= +Bcc: other@example.test +<\/title><script>$/);
  expect(html).not.toMatch(/<script|<img/);
  expect(html).toContain('&lt;img src=x&gt;');
});

test('a mail is retried at the address of the moment, which no log or row holds', async () => {
  await start();
  reply = '451 4.3.0';
  await deliver();
  const { db } = testbed.replica('notification');
  const rows = await db.all`select it::text from kit.outside_calls as it union all select it::text from mails as it`;
  expect([rows.length, logged]).toEqual([2, expect.stringContaining('RCPT TO 451')]);
  [reply, customer.email] = [undefined, 'moved@example.test'];
  await testbed.clock.advance('1m');
  expect(mails).toMatchObject([{ recipients: ['moved@example.test'] }]);
  expect(JSON.stringify(rows) + logged).not.toMatch(/example\.test|Customer|p@ss|p%40ss/);
});

test('a mail that the server will not relay goes out once that is mended', async () => {
  await start();
  reply = '554 5.7.1';
  await deliver();
  expect(logged).toContain('RCPT TO 554 5.7.1');
  reply = undefined;
  await testbed.clock.advance('1m');
  expect(mails).toHaveLength(1);
});

test('an unknown mailbox, no address, or an erasure before the retry means no mail', async () => {
  await start();
  for (reply of ['550 5.1.1', '451 4.3.0']) await deliver();
  expect(await testbed.replica('notification').db.all`select from kit.outside_calls`).toHaveLength(1);
  [reply, customer.email] = [undefined, null];
  await deliver();
  customer = null;
  await testbed.clock.advance('1m');
  expect([mails, await testbed.replica('notification').db.all`select from kit.outside_calls`]).toEqual([[], []]);
  expect(logged).not.toContain(ADDRESS);
});

test('nobody is mailed about what happened before the first start, or over a week ago', async () => {
  await start();
  const { db, inbox } = testbed.replica('notification');
  async function deliveredAgo(days) {
    const [data, time] = [orderFacts(), new Date(Date.now() - days * 86_400_000)];
    const envelope = { specversion: '1.0', id: randomUUID(), source: 'order', type: 'OrderDelivered', time };
    const body = JSON.stringify({ ...envelope, subject: data.orderId, data });
    await inbox.receive([{ topic: 'tiffin.order.events', key: data.orderId, body }]);
    await testbed.idle();
    return mails.length;
  }
  expect(await deliveredAgo(1)).toBe(0);
  await db.run`update first_start set at = now() - interval '1 year'`;
  expect([await deliveredAgo(8), await deliveredAgo(1)]).toEqual([0, 1]);
});

test('without a server, mail lands in the folder', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tiffin-mail-'));
  try {
    await start({ TIFFIN_MAIL_FOLDER: join(folder, 'mail') });
    const order = orderFacts({ state: 'CANCELED', reason: 'store_rejected' });
    await testbed.deliver(orderEvents.OrderCanceled, order);
    const name = `cancellation.${order.orderId}.eml`;
    expect(readdirSync(join(folder, 'mail'))).toEqual([name]);
    expect((await PostalMime.parse(readFileSync(join(folder, 'mail', name)))).text).toContain(
      'The store turned it down.',
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test('with neither, the service says that mail is off, and keeps nothing for later', async () => {
  await start({});
  await deliver();
  expect(logged).toContain('mail is off');
  expect(await testbed.replica('notification').db.all`select from mails`).toEqual([]);
});

test('a server elsewhere must offer TLS, and a bad setting is named without its value', () => {
  const needsTls = (url) => smtpOptions(new URL(url)).requireTLS;
  expect(['smtp://relay.test', 'smtp://relay.test?tls=off', 'smtp://[::1]'].map(needsTls)).toEqual([
    true,
    false,
    false,
  ]);
  expect(() => mailer({ env: { TIFFIN_SMTP_URL: 'smtp://relay.test' } })).toThrow('TIFFIN_MAIL_FROM is required');
  for (const url of ['relay.test', 'http://relay.test', 'smtp://a:hush%@relay.test', 'smtp://relay.test?debug=true'])
    expect(() => mailer({ env: { TIFFIN_SMTP_URL: url } })).toThrow(/^TIFFIN_SMTP_URL is not valid(?!.*hush)/);
});
