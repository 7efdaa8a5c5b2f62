import { storeMember } from '@tiffin/contracts';
import { earliestNow } from '@tiffin/kit';
import { startTestbed } from '@tiffin/testing';
import { eventually } from '../../../../test/support/eventually.ts';
import { orderFacts } from '../../../../test/support/settlement-facts.ts';
import { captureOf, DAY, message } from '../../../../test/support/settlement-replicas.ts';
import { startTemporarySandbox } from '../../../../test/support/temporary-sandbox.ts';
import settlement from '../index.ts';
import { issueInvoices } from './issue-invoices.ts';

const PATH = '/api/settlement/stores/a';
let sandbox, testbed;
beforeAll(async () => {
  sandbox = await startTemporarySandbox();
  testbed = await startTestbed([], { settings: sandbox.settings });
  testbed.holdMessages();
  testbed.answer(storeMember, () => null);
});
afterAll(async () => {
  await testbed.stop();
  await sandbox.remove();
});

test("a month closes once it has ended by the database's clock too, and only its store reads the invoice", async () => {
  const replica = await testbed.start(settlement);
  await replica.as('operator', 'tests').put(PATH, { commissionBp: 780, payoutAccount: 'acct_a' });
  const order = orderFacts();
  await replica.inbox.receive([captureOf(order), message('order', 'OrderDelivered', order)]);
  const isWorkDue = () => issueInvoices.run(replica.service, new AbortController().signal);
  expect(await isWorkDue()).toBe(false);

  await testbed.clock.skew(40 * DAY);
  await testbed.clock.advance('1m');
  expect(Date.now() - earliestNow().getTime()).toBeLessThan(DAY);
  expect(await isWorkDue()).toBe(false);
  const [store, other] = [replica.as('store', 'a'), replica.as('store', 'b')];
  expect((await store.get(`${PATH}/invoices`)).items).toEqual([]);

  await testbed.clock.skew(40 * DAY, { databases: true });
  await testbed.clock.advance('10s');
  await eventually(async () => expect((await store.get(`${PATH}/invoices`)).items).toMatchObject([{ total: 1716 }]));
  for (const path of [`${PATH}/invoices`, `${PATH}/invoices/1/page`]) {
    expect([(await store.send('GET', path)).status, (await other.send('GET', path)).status]).toEqual([200, 403]);
  }
});
