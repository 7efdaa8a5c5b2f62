import { eventually } from '../support/eventually.ts';
import { openShop } from '../support/shop.ts';
import { operator, reads, whileFrozen } from '../support/stack.ts';

test('asOf stays before a change that has not left its owner', async () => {
  const shop = await openShop();
  const { id } = await shop.approved();
  const path = `/api/backoffice/orders?storeId=${shop.store.id}`;
  await whileFrozen('connect', async () => {
    await shop.store.post(`/api/tickets/${id}/reject`);
    const changedBy = Date.now();
    const { asOf } = await reads(path, { behind: expect.arrayContaining(['kitchen']) });
    expect(Date.parse(asOf)).toBeLessThan(changedBy);
  });
  await eventually(async () =>
    expect((await operator.get(path)).items).toMatchObject([{ cooking: 'CANCELED', state: 'CANCELED' }]),
  );
});

test("an order's detail marks the gap while an owner is down", async () => {
  const { id } = await (await openShop()).approved();
  const detail = await whileFrozen('payment', () =>
    reads(`/api/backoffice/orders/${id}`, { unavailable: ['payment'] }),
  );
  expect(detail).toMatchObject({ payment: null, order: { id }, ticket: { orderId: id } });
});
