import { eventually } from './eventually.ts';
import { as, operator, reads, sql, unique } from './stack.ts';

export const ADDRESS = '12 Test Lane';

/** A store with a menu, stock and a coupon, and a customer, all new. `rice` is limited; `tea` is not. */
export async function openShop({ price = 10_000, deliveryFee = 3000, stock = 10, coupon = {} } = {}) {
  const [store, customer, couponCode] = [
    as('store', unique('store')),
    as('customer', unique('customer')),
    unique('SAVE'),
  ];
  const profile = { name: 'Test Kitchen', address: '1 Market Square', deliveryFee, open: true };
  const items = [
    { id: 'rice', name: 'Rice', price },
    { id: 'tea', name: 'Tea', price: 2000 },
  ];
  await operator.put(`/api/stores/${store.id}`, profile);
  await Promise.all([
    store.put(`/api/stores/${store.id}/menu`, { items }),
    store.put(`/api/stock/${store.id}/rice`, { available: stock }),
    customer.put(`/api/consumers/${customer.id}`, { name: 'Test customer' }),
    operator.put(`/api/coupons/${couponCode}`, {
      amount: 5000,
      uses: 3,
      usesPerConsumer: null,
      storeShareBp: 10_000,
      ...coupon,
    }),
  ]);

  const checkout = (changes = {}) => ({
    storeId: store.id,
    lines: [{ itemId: 'rice', quantity: 2 }],
    address: ADDRESS,
    paymentMethod: 'pm_card_visa',
    ...changes,
  });
  const place = (changes) => customer.post('/api/orders', checkout(changes));

  return {
    store,
    customer,
    couponCode,
    profile,
    items,
    checkout,
    place,
    /** Places an order and waits until it is approved, and the kitchen has been told. */
    async approved(changes) {
      const { id } = await place(changes);
      await sagasEnded(id);
      return reads(`/api/orders/${id}`, { state: 'APPROVED' });
    },
    async left() {
      const [{ available, reserved }, { usesLeft }] = await Promise.all([
        store.get(`/api/stock/${store.id}/rice`),
        operator.get(`/api/coupons/${couponCode}`),
      ]);
      return { available, reserved, usesLeft };
    },
    menuIsCopied: () =>
      eventually(async () =>
        expect(await sql('order', 'select from menu_copies where store_id = $1', [store.id])).toHaveLength(
          items.length,
        ),
      ),
  };
}

/** Waits until none of the order's sagas is running, and gives them. */
export const sagasEnded = (orderId) =>
  eventually(async () => {
    const { items } = await operator.get(`/api/orders/${orderId}/sagas`);
    expect(items.filter((saga) => !saga.endedAt)).toEqual([]);
    return items;
  });
