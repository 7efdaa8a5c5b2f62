import { onCard } from '../support/card-processor.ts';
import { openShop } from '../support/shop.ts';
import { reads, whileFrozen } from '../support/stack.ts';

test('with Kafka stopped, a cancel is accepted, and finishes later', async () => {
  const shop = await openShop();
  const { id } = await shop.approved();
  await whileFrozen('kafka', async () => {
    expect((await shop.customer.send('POST', `/api/orders/${id}/cancel`)).status).toBe(202);
    expect(await shop.customer.get(`/api/orders/${id}`)).toMatchObject({ state: 'CANCEL_PENDING', stage: 'canceling' });
    expect((await onCard(id)).held).toBe(23_000);
  });
  await reads(`/api/orders/${id}`, { state: 'CANCELED' });
  expect(await onCard(id)).toEqual({ held: 0, charged: 0 });
});
