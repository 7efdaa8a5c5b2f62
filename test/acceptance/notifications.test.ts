import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import PostalMime from 'postal-mime';
import { Webhook } from 'standardwebhooks';
import { createClient } from '../../packages/testing/src/client.ts';
import { eventually } from '../support/eventually.ts';
import { acceptAndDeliver, refund } from '../support/lifecycle.ts';
import { caughtUpWith } from '../support/settlement.ts';
import { ADDRESS, openShop } from '../support/shop.ts';
import { dataFolder, operator, reads, unique, url } from '../support/stack.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

/** What the stack's SMTP server has taken for an address. */
function mailTo(address) {
  const file = join(dataFolder, 'smtp.jsonl');
  const all = existsSync(file)
    ? readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];
  return Promise.all(all.filter(({ to }) => to.includes(address)).map(({ raw }) => PostalMime.parse(raw)));
}

test("a till verifies each of a ticket's webhooks, and works the ticket with its API key", async () => {
  const [shop, till] = [await openShop(), await startReceiver()];
  try {
    const { secret } = await shop.store.post(`/api/stores/${shop.store.id}/webhooks`, { url: till.url });
    const key = await shop.store.post(`/api/stores/${shop.store.id}/keys`, {});
    const api = createClient(url, 'till', Promise.resolve(key.secret));
    const verified = () => till.requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
    const heard = (type) =>
      eventually(() => {
        expect(verified().map((it) => it.type)).toContain(type);
        return verified().find((it) => it.type === type).data;
      });

    const { id } = await shop.approved({ note: 'Ring twice' });
    const offered = await heard('ticket.offered');
    expect(offered).toEqual({ orderId: id, storeId: shop.store.id, state: 'AWAITING_ACCEPTANCE', version: 1 });
    await shop.customer.post(`/api/orders/${id}/revise`, { lines: [{ itemId: 'rice', quantity: 3 }] });
    expect(await heard('ticket.revised')).toEqual(offered);
    expect(await api.get(`/api/tickets/${id}`)).toMatchObject({ state: offered.state, lines: [{ quantity: 3 }] });
    await api.post(`/api/tickets/${id}/accept`, { readyInMinutes: 5 });
    expect(await heard('ticket.accepted')).toMatchObject({ state: 'ACCEPTED', version: 2 });
    await shop.customer.post(`/api/orders/${id}/cancel`);
    expect(await heard('ticket.canceled')).toMatchObject({ state: 'CANCELED', version: 3, cause: 'order_canceled' });

    expect(JSON.stringify(till.requests)).not.toMatch(new RegExp(`Ring twice|${ADDRESS}|${shop.customer.id}`));
    expect((await api.send('GET', `/api/stores/${shop.store.id}/webhooks`)).status).toBe(403);
  } finally {
    till.stop();
  }
});

test("an SMTP server gets a customer's four mails and a store's payout", async () => {
  const shop = await openShop();
  const [customer, owner] = [`${unique('customer')}@example.test`, `${unique('owner')}@example.test`];
  await shop.customer.put(`/api/consumers/${shop.customer.id}`, { name: 'Test customer', email: customer });
  await shop.store.put(`/api/stores/${shop.store.id}`, { ...shop.profile, name: '<b>Fish</b> & Co', email: owner });
  await operator.put(`/api/settlement/stores/${shop.store.id}`, { commissionBp: 780, payoutAccount: 'acct_test' });

  const [{ id }, canceled] = await Promise.all([shop.approved(), shop.approved()]);
  await shop.customer.post(`/api/orders/${canceled.id}/cancel`, { reason: 'Changed my mind' });
  await acceptAndDeliver(shop, id);
  await reads(`/api/orders/${id}`, { stage: 'delivered' });
  await refund(shop, id, 7000, 'platform');
  await caughtUpWith(id);
  await reads(`/api/settlement/orders/${id}`, { state: 'READY' });
  await eventually(() => operator.post('/api/settlement/runs', {}));

  const order = `order ${id.slice(-6)}`;
  await eventually(async () =>
    expect((await mailTo(customer)).map(({ subject }) => String(subject)).toSorted()).toEqual([
      `<b>Fish</b> & Co has accepted your ${order}`,
      `A refund for your ${order} from <b>Fish</b> & Co`,
      `Your order ${canceled.id.slice(-6)} from <b>Fish</b> & Co is canceled`,
      `Your receipt for ${order} from <b>Fish</b> & Co`,
    ]),
  );
  const receipt = (await mailTo(customer)).find(({ subject }) => subject.includes('receipt'));
  expect(receipt.text).toMatch(/2 x Rice: KRW\s20,000\nDelivery: KRW\s3,000\nTotal: KRW\s23,000/);
  expect(receipt.html).toContain('&lt;b&gt;Fish&lt;/b&gt; &amp; Co');
  await eventually(async () =>
    expect(await mailTo(owner)).toMatchObject([{ subject: expect.stringMatching(/KRW\s18,284 .* has been sent/) }]),
  );
});
