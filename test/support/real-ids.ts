import { randomUUID } from 'node:crypto';
import { intentsOf } from './card-processor.ts';
import { credit, ended } from './credits.ts';
import { eventually } from './eventually.ts';
import { addKey, addMember } from './members.ts';
import { payable, runEnded, shopWithTerms } from './settlement.ts';
import { ADDRESS } from './shop.ts';
import { operator, sql, url } from './stack.ts';

/** Makes one of everything that the API names by an ID: a delivered order, and all that goes with it. */
export async function makeRealIds() {
  const shop = await shopWithTerms();
  // The stack's own gateway stands for the till.
  const [webhooks, till] = [`/api/stores/${shop.store.id}/webhooks`, `${url}/api/till`];
  const webhook = await shop.store.post(webhooks, { url: till });
  const [order, open, member, key] = await Promise.all([
    payable(shop),
    shop.approved(),
    addMember(shop, 'staff'),
    addKey(shop),
  ]);
  const size = { id: 'size', name: 'Size', min: 0, max: 1, options: [{ id: 'large', name: 'Large', price: 0 }] };
  await shop.store.put(`/api/stores/${shop.store.id}/menu`, { items: shop.items, optionGroups: [size] });
  const [refund, run, given, [intent]] = await Promise.all([
    shop.customer.post(`/api/orders/${order.id}/refunds`, { reason: 'Cold', amount: 100 }),
    operator.post('/api/settlement/runs', {}).then(runEnded),
    credit(shop, 100).then(ended),
    intentsOf(order.id),
  ]);
  await operator.put(`/api/settlement/riders/${order.rider.id}`, { payoutAccount: `acct_${order.rider.id}` });
  // A stack's month cannot be closed. An invoice of nothing leaves the books right.
  const [invoice] = await sql(
    'settlement',
    `insert into invoices select coalesce(max(number), 0) + 1, $1, '2020-01', 'UTC', now(), '{}', null, 'KRW', 0, 0, 0, 0
     from invoices returning number`,
    [shop.store.id],
  );
  const deliveryId = await eventually(
    async () => (await shop.store.get(`${webhooks}/${webhook.id}/deliveries`)).items[0].id,
  );
  const owners = { customer: shop.customer, store: shop.store, rider: order.rider };
  /** By the name of a parameter or field. */
  const named = {
    orderId: order.id,
    storeId: shop.store.id,
    consumerId: shop.customer.id,
    riderId: order.rider.id,
    refundId: refund.id,
    subject: member.id,
    keyId: key.id,
    webhookId: webhook.id,
    deliveryId,
    itemId: 'rice',
    optionId: 'large',
    number: invoice.number,
    code: shop.couponCode,
  };
  /** For `{id}`, by the segment before it. Only a fault makes the last four, and only operators reach them. */
  const collections = {
    orders: order.id,
    stores: shop.store.id,
    consumers: shop.customer.id,
    riders: order.rider.id,
    runs: run.id,
    payouts: run.payouts[0]?.id ?? randomUUID(),
    credits: given.id,
    'stripe-intents': intent.id,
    'unknown-transfers': 'tr_unknown',
    exceptions: 'txn_unknown',
    'dead-letters': randomUUID(),
    'outside-calls': randomUUID(),
  };

  /** The path's parameters. Throws for one that it cannot fill. */
  function idsFor(path) {
    const ids = [...path.matchAll(/\{(\w+)\}/g)].map(({ 1: name, index }) => {
      const ofKit = path.match(/^\/api\/(dead-letters|outside-calls)\//)?.[1];
      const collection = ofKit ?? path.slice(0, index).split('/').at(-2);
      const id = name === 'id' ? collections[collection] : named[name];
      if (!id) throw new Error(`No real ID for {${name}} of ${path}. Add one to test/support/real-ids.ts.`);
      return [name, id];
    });
    return Object.fromEntries(ids);
  }

  const fields = {
    ...named,
    lineId: order.lines[0].lineId,
    address: ADDRESS,
    url: till,
    paymentMethod: 'pm_card_visa',
    payoutAccount: shop.account,
  };
  return { shop, owners, named, fields, idsFor, orderIds: [order.id, open.id] };
}
