import { randomUUID } from 'node:crypto';
import { until } from './installation.ts';

/** What the usual order, two rice and the fee, costs the customer and earns the store. */
export const [TOTAL, NET] = [23_000, 18_284];

const STAGES = ['sent_to_store', 'accepted', 'cooking', 'ready', 'on_the_way', 'delivered'];
const unique = (prefix) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A store with ten rice in stock, its terms and a coupon, and a customer, all new. */
export async function openShop(tiffin, { price = 10_000, deliveryFee = 3000, commissionBp = 780, customer } = {}) {
  const shop = new Shop(tiffin, customer, deliveryFee);
  const { account, couponCode } = shop;
  await shop.setOpen(true);
  await shop.setPrice(price);
  await shop.setStock(10);
  await shop.customer.put(`/consumers/${shop.customer.id}`, { name: 'Test customer' });
  await tiffin.operator.put(`/coupons/${couponCode}`, { amount: 5000, uses: 3, storeShareBp: 0 });
  if (commissionBp !== null) await tiffin.operator.put(shop.books, { commissionBp, payoutAccount: account });
  return shop;
}

class Shop {
  account = unique('acct_shop');
  couponCode = unique('SAVE');
  #tiffin;
  #deliveryFee;
  #orderIds = new Set();

  constructor(tiffin, customer, deliveryFee) {
    this.#tiffin = tiffin;
    this.#deliveryFee = deliveryFee;
    this.store = tiffin.as('store', unique('store'));
    this.customer = customer ?? tiffin.as('customer', unique('customer'));
    this.books = `/settlement/stores/${this.store.id}`;
  }

  setOpen(open) {
    const profile = { name: 'Test Kitchen', address: '1 Market Square', deliveryFee: this.#deliveryFee, open };
    return this.#tiffin.operator.put(`/stores/${this.store.id}`, profile);
  }

  setPrice(price) {
    return this.store.put(`/stores/${this.store.id}/menu`, { items: [{ id: 'rice', name: 'Rice', price }] });
  }

  setStock(available) {
    return this.store.put(`/stock/${this.store.id}/rice`, { available });
  }

  #checkout(changes) {
    const lines = [{ itemId: 'rice', quantity: 2 }];
    return { storeId: this.store.id, lines, address: '12 Test Lane', paymentMethod: 'pm_card_visa', ...changes };
  }

  quote(changes) {
    return this.customer.post('/quotes', this.#checkout(changes));
  }

  async place(changes, key) {
    const { id } = await this.customer.post('/orders', this.#checkout(changes), key);
    this.#orderIds.add(id);
    return id;
  }

  /** Places an order, takes it to that stage, and gives its ID. */
  async order(stage, changes) {
    const id = await this.place(changes);
    await this.take(id, 'sent_to_store', stage);
    return id;
  }

  shows(id, expected) {
    return this.#tiffin.reads(`/orders/${id}`, expected);
  }

  settles(id, expected) {
    return this.#tiffin.reads(`/settlement/orders/${id}`, expected);
  }

  accept(id) {
    return this.store.post(`/tickets/${id}/accept`, { readyInMinutes: 10 });
  }

  async riderOf(id) {
    return (await this.#tiffin.reads(`/deliveries/${id}`, { riderId: expect.any(String) })).riderId;
  }

  async ride(id, step, body) {
    const riderId = await this.riderOf(id);
    // The delivery may not have heard yet that the food is ready.
    await until(`the rider's ${step}`, () => this.#tiffin.as('rider', riderId).post(`/deliveries/${id}/${step}`, body));
  }

  /** Waits until the order is at the stage `from`, and takes it on to `to`. */
  async take(id, from, to = 'delivered') {
    const steps = {
      accepted: () => this.accept(id).then(() => this.#tiffin.reads(`/payments/${id}`, { state: 'CAPTURED' })),
      cooking: () => this.store.post(`/tickets/${id}/start`),
      ready: () => this.store.post(`/tickets/${id}/ready`),
      on_the_way: () => this.ride(id, 'pickup'),
      delivered: () => this.ride(id, 'complete'),
    };
    await this.shows(id, { stage: from, state: 'APPROVED' });
    for (const stage of STAGES.slice(STAGES.indexOf(from) + 1, STAGES.indexOf(to) + 1)) await steps[stage]();
    await this.shows(id, { stage: to });
    if (to === 'delivered') await this.settles(id, { state: expect.stringMatching(/READY|COMPLETED/) });
  }

  /** Waits until the order's entries have moved these amounts, debits positive. A payee's is under their ID. */
  hasBooked(id, expected) {
    return until("the order's ledger", async () => {
      const { items } = await this.#tiffin.operator.get(`/settlement/ledger?orderId=${id}`);
      const moved = Object.fromEntries(Object.keys(expected).map((name) => [name, 0]));
      for (const { account, ownerId, amount } of items.flatMap(({ legs }) => legs))
        moved[ownerId ?? account] = (moved[ownerId ?? account] ?? 0) + amount;
      expect(moved).toMatchObject(expected);
      return items;
    });
  }

  /** Passes the 3-D Secure that the order waits for. */
  async authenticate(id) {
    const { cardAction } = await this.asksFor3DSecure(id);
    await this.#tiffin.processor(`/sandbox/payment_intents/${cardAction.paymentIntentId}/authenticate`, '');
  }

  asksFor3DSecure(id) {
    return this.shows(id, { cardAction: { paymentIntentId: expect.any(String) } });
  }

  /** `named` is an amount, units of lines, or nothing. */
  async askRefund(id, named, key) {
    const what = Array.isArray(named) ? { lines: named } : { amount: named };
    return (await this.customer.post(`/orders/${id}/refunds`, { reason: 'Cold', ...what }, key)).id;
  }

  grant(id, refundId) {
    return this.#tiffin.operator.post(`/orders/${id}/refunds/${refundId}/decision`, { approve: true, fault: 'store' });
  }

  refundIs(id, refundId, expected) {
    return this.shows(id, {
      refunds: expect.arrayContaining([expect.objectContaining({ id: refundId, ...expected })]),
    });
  }

  /** Asks for a refund, grants it at the store's fault, and waits until it has succeeded with these fields. */
  async refund(id, named, expected) {
    const refundId = await this.askRefund(id, named);
    await this.grant(id, refundId);
    await this.refundIs(id, refundId, { state: 'SUCCEEDED', ...expected });
  }

  async #intents() {
    const intents = [];
    for (let page = { has_more: true }; page.has_more; intents.push(...page.data)) {
      const after = intents.length > 0 ? `&starting_after=${intents.at(-1).id}` : '';
      page = await this.#tiffin.processor(`/v1/payment_intents?limit=100${after}`);
    }
    return intents.filter(({ metadata }) => this.#orderIds.has(metadata.orderId));
  }

  async customerAtProcessor() {
    const [{ customer }] = await this.#intents();
    return this.#tiffin.processor(`/v1/customers/${customer}`);
  }

  async refundsAtProcessor() {
    const read = ({ id }) => this.#tiffin.processor(`/v1/refunds?payment_intent=${id}`);
    return (await Promise.all((await this.#intents()).map(read))).flatMap(({ data }) => data).reverse();
  }

  async transfersAtProcessor() {
    return (await this.#tiffin.processor(`/v1/transfers?destination=${this.account}`)).data.reverse();
  }

  /** Waits until these are so. `held`, `captured`, `refunds` and `transfers` are the card processor's own records. */
  has(expected) {
    const { operator } = this.#tiffin;
    const sumOf = async (field) => (await this.#intents()).reduce((sum, intent) => sum + intent[field], 0);
    const amounts = (list) => list.filter(({ status }) => status !== 'failed').map(({ amount }) => amount);
    const readers = {
      held: () => sumOf('amount_capturable'),
      captured: () => sumOf('amount_received'),
      refunds: async () => amounts(await this.refundsAtProcessor()),
      transfers: async () => amounts(await this.transfersAtProcessor()),
      lines: async () => (await operator.get(`${this.books}/statement`)).items.map(({ net }) => net),
      balance: async () => (await operator.get(this.books)).balance,
      points: async () => (await operator.get(`/consumers/${this.customer.id}`)).points,
      stock: async () => (await operator.get(`/stock/${this.store.id}/rice`)).available,
      reserved: async () => (await operator.get(`/stock/${this.store.id}/rice`)).reserved,
      couponUses: async () => (await operator.get(`/coupons/${this.couponCode}`)).usesLeft,
    };
    return until('the shop', async () => {
      const found = {};
      for (const name of Object.keys(expected)) found[name] = await readers[name]();
      expect(found).toEqual(expected);
    });
  }
}
