// The interleavings of packages/kit/test/anomalies.test.ts, forced on real orders.
import { intentsOf, onCard } from '../support/card-processor.ts';
import { eventually } from '../support/eventually.ts';
import { accepted, delivered } from '../support/lifecycle.ts';
import { openShop, sagasEnded } from '../support/shop.ts';
import { breakWrites, letParkedThrough, reads, sagaStyle, sql } from '../support/stack.ts';

const NOTHING = { held: 0, charged: 0 };
const line = (itemId, quantity) => ({ lines: [{ itemId, quantity }] });
const hasPoints = (shop, points) => reads(`/api/consumers/${shop.customer.id}`, { points });

const isParked = (service, key) =>
  eventually(async () => expect(await sql(service, 'select from kit.parked where key = $1', [key])).not.toEqual([]));

/** Holds back the messages that would make such a write, for as long as `action` takes. */
async function holdingBack(service, table, condition, action) {
  const mend = await breakWrites(service, table, condition);
  try {
    return await action();
  } finally {
    await mend();
  }
}

/** A shop whose customer has earned 2,000 points. */
async function shopWithPoints(options) {
  const shop = await openShop(options);
  await delivered(shop, line('tea', 100));
  await hasPoints(shop, 2000);
  return shop;
}

describe('no lost update', () => {
  test('an approval that is already on its way does not overwrite a cancel, even once the card is charged', async () => {
    const shop = await openShop();
    const approval = `store_id = '${shop.store.id}' and state <> 'APPROVAL_PENDING'`;
    const id = await holdingBack('order', 'orders', approval, async () => {
      const { id } = await shop.place({ couponCode: shop.couponCode });
      await isParked('order', id);
      // Only under choreography is the ticket on offer before the approval is stored.
      if (sagaStyle === 'choreography') {
        await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 600 });
        await reads(`/api/payments/${id}`, { state: 'CAPTURED' });
      }
      await shop.customer.post(`/api/orders/${id}/cancel`);
      return id;
    });
    await letParkedThrough('order', id);

    await reads(`/api/orders/${id}`, { state: 'CANCELED', reason: 'canceled_by_customer' });
    expect((await sagasEnded(id)).map(({ phase }) => phase)).toEqual(['completed', 'completed']);
    expect(await onCard(id)).toEqual(NOTHING);
    expect(await shop.left()).toEqual({ available: 10, reserved: 0, usesLeft: 3 });
  });

  test('points and stock commute: undos that run among other orders give back only their own', async () => {
    const shop = await shopWithPoints({ stock: 100 });
    const order = (quantity, more) => ({ ...line('rice', quantity), points: quantity * 10, ...more });
    // Each takes its points and stock, and waits for the cardholder until the next one's challenge replaces it.
    const challenged = (quantity) => shop.place(order(quantity, { paymentMethod: 'pm_card_authenticationRequired' }));
    const first = await challenged(1);
    await hasPoints(shop, 2000 - 10);
    await shop.approved(order(8));
    async function undoThree() {
      const [second, last] = [await challenged(2), await challenged(4)];
      await Promise.all([first, second].map(({ id }) => sagasEnded(id)));
      await shop.customer.post(`/api/orders/${last.id}/cancel`);
      await sagasEnded(last.id);
    }
    await Promise.all([...[16, 32].map((quantity) => shop.approved(order(quantity))), undoThree()]);

    await hasPoints(shop, 2000 - 560);
    expect(await shop.left()).toMatchObject({ available: 100 - 56, reserved: 0 });
  });

  test('a cancel that overtakes the steps before the authorization leaves no hold when they arrive', async () => {
    const shop = await openShop();
    const id = await holdingBack('kitchen', 'tickets', `store_id = '${shop.store.id}'`, async () => {
      const { id } = await shop.place();
      await isParked('kitchen', id);
      await shop.customer.post(`/api/orders/${id}/cancel`);
      return (await reads(`/api/orders/${id}`, { state: 'CANCELED' })).id;
    });
    await letParkedThrough('kitchen', id);
    await sagasEnded(id);
    // In a choreography the late ticket is payment's cue to authorize, after it has heard the abort.
    await eventually(async () =>
      expect(await sql('payment', 'select from checkouts where order_id = $1', [id])).toEqual([]),
    );

    expect(await sql('payment', `select from payments where order_id = $1 and payment ? 'call'`, [id])).toEqual([]);
    expect(await intentsOf(id)).toEqual([]);
  });
});

test('no dirty read: the points, coupon and stock of a cancel that will be refused cannot be spent', async () => {
  const shop = await shopWithPoints({ stock: 2, coupon: { uses: 1 } });
  const { id, total } = await accepted(shop, { couponCode: shop.couponCode, points: 2000 });
  const refusalOf = async (changes) =>
    (await shop.customer.send('POST', '/api/orders', shop.checkout(changes))).body.code;

  // The order hears neither that cooking has begun, nor the kitchen's refusal.
  await holdingBack('order', 'orders', `id = '${id}' and progress = 'cooking'`, async () => {
    await shop.store.post(`/api/tickets/${id}/start`);
    await holdingBack('order', 'orders', `id = '${id}' and reason = 'already_cooking'`, async () => {
      await shop.customer.post(`/api/orders/${id}/cancel`);
      expect(await refusalOf(line('rice', 1))).toBe('sold_out');
      expect(await refusalOf({ ...line('tea', 1), couponCode: shop.couponCode })).toBe('coupon_spent');
      const withPoints = await shop.place({ ...line('tea', 1), points: 1 });
      await reads(`/api/orders/${withPoints.id}`, { state: 'REJECTED', reason: 'insufficient_points' });
      await reads(`/api/orders/${id}`, { state: 'CANCEL_PENDING' });
    });
    await reads(`/api/orders/${id}`, { state: 'APPROVED', reason: 'already_cooking' });
  });
  await letParkedThrough('order', id);

  await hasPoints(shop, 0);
  expect(await shop.left()).toEqual({ available: 0, reserved: 0, usesLeft: 0 });
  expect(await onCard(id)).toEqual({ held: 0, charged: total });
});

describe('no non-repeatable read: a revision aborts and overwrites nothing', () => {
  /** Revises an order, and makes `change` after the saga has read order and prices, before it locks the ticket. */
  async function expectAborted(reason, change) {
    const shop = await openShop();
    const { id, lines, total } = await shop.approved();
    await holdingBack('kitchen', 'tickets', `order_id = '${id}' and state = 'REVISION_PENDING'`, async () => {
      const more = [...line('rice', 5).lines, ...line('tea', 1).lines];
      await shop.customer.post(`/api/orders/${id}/revise`, { lines: more });
      await isParked('kitchen', id);
      await change(shop, id);
    });
    await reads(`/api/orders/${id}`, { state: 'APPROVED', reason, lines, total });
    expect(await shop.left()).toMatchObject({ available: 8, reserved: 0 });
    expect(await intentsOf(id)).toMatchObject([{ amount: total }]);
    const ticket = await shop.store.get(`/api/tickets/${id}`);
    expect(ticket.lines).toEqual(lines);
    return ticket;
  }

  test('if a price has changed since it was read', async () => {
    const ticket = await expectAborted('price_changed', ({ store, items: [rice, tea] }) =>
      store.put(`/api/stores/${store.id}/menu`, { items: [rice, { ...tea, price: 2500 }] }),
    );
    expect(ticket.state).toBe('AWAITING_ACCEPTANCE');
  });

  test('if the store has accepted the order since it was read', async () => {
    const ticket = await expectAborted('already_accepted', ({ store }, id) =>
      store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 600 }),
    );
    expect(ticket.state).toBe('ACCEPTED');
  });
});
