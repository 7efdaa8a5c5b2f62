import { as, operator, reads, unique } from '../support/stack.ts';

test.each(['밥', '🍚'])('100 lines with IDs of 128 × %s are looked up, and paid for', async (letter) => {
  const longId = (start) => start + letter.repeat(128 - start.length);
  const [storeId, customer] = [longId(unique('s')), as('customer', longId(unique('c')))];
  const items = Array.from({ length: 100 }, (_, n) => ({ id: longId(String(n)), name: 'Rice', price: 100 }));
  const path = `/api/stores/${storeId}`;
  await operator.put(path, { name: 'Long', address: '1 Long Lane', deliveryFee: 0, open: true });
  await operator.put(`${path}/menu`, { items });
  await operator.put(`/api/stock/${storeId}/${items[0].id}`, { available: 1 });
  await customer.put(`/api/consumers/${customer.id}`, { name: 'Long' });
  const order = (ids) =>
    customer.send('POST', '/api/orders', {
      storeId,
      lines: ids.map((itemId) => ({ itemId, quantity: 1 })),
      address: '2 Long Lane',
      paymentMethod: 'pm_card_visa',
    });

  const ids = items.map(({ id }) => id);
  expect((await order(ids.with(99, longId('unknown')))).body).toMatchObject({
    status: 422,
    code: 'unknown_item',
    detail: expect.stringContaining(longId('unknown')),
  });
  await reads(`/api/orders/${(await order(ids)).body.id}`, { state: 'APPROVED', total: 10_000 });
});
