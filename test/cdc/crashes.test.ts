import { intentsOf, withFaults } from '../support/card-processor.ts';
import { openShop } from '../support/shop.ts';
import { isReady, kill, operator, reads } from '../support/stack.ts';

test.each(['connect', 'order', 'kitchen', 'payment'])(
  'killing %s in the middle of sagas loses nothing',
  async (name) => {
    const shop = await openShop({ stock: 100 });
    const orders = await withFaults({ delayMs: 700 }, async () => {
      const placed = await Promise.all(Array.from({ length: 10 }, () => shop.place()));
      await Promise.all(placed.map(({ id }) => reads(`/api/payments/${id}`, { state: 'PENDING' })));
      await kill(name);
      return placed;
    });

    for (const { id } of orders) {
      await reads(`/api/orders/${id}`, { state: 'APPROVED' });
      expect((await operator.get(`/api/tickets/${id}`)).state).toBe('AWAITING_ACCEPTANCE');
      expect(await intentsOf(id)).toMatchObject([{ status: 'requires_capture', amount: 23_000 }]);
    }
    expect(await shop.left()).toMatchObject({ available: 80, reserved: 0 });
    if (name !== 'connect') await isReady(name);
  },
);
