import { control, intentsOf, onCard } from '../support/card-processor.ts';
import { eventually } from '../support/eventually.ts';
import { accepted } from '../support/lifecycle.ts';
import { revise, revisionAtPivot } from '../support/revisions.ts';
import { openShop, sagasEnded } from '../support/shop.ts';
import { operator, reads, sql } from '../support/stack.ts';

test('a revision changes some lines, and stock, ticket, card and settlement follow', async () => {
  const shop = await openShop();
  const { id } = await shop.approved({ couponCode: shop.couponCode });
  // The rice that was ordered keeps its price, and more costs the new one.
  await shop.store.put(`/api/stores/${shop.store.id}/menu`, {
    items: [{ ...shop.items[0], price: 99_000 }, shop.items[1]],
  });
  await eventually(async () =>
    expect((await shop.customer.post('/api/quotes', shop.checkout())).subtotal).toBe(198_000),
  );

  expect((await revise(shop, id, { tea: 3 })).status).toBe(202);
  await reads(`/api/orders/${id}`, { state: 'APPROVED', total: 24_000 });
  await revise(shop, id, { rice: 4 });
  const more = await reads(`/api/orders/${id}`, { state: 'APPROVED', total: 222_000 });
  expect(more.lines.map(({ quantity, price }) => [quantity, price])).toEqual([
    [2, 10_000],
    [3, 2000],
    [2, 99_000],
  ]);
  expect(await shop.left()).toEqual({ available: 6, reserved: 0, usesLeft: 2 });
  await shop.customer.post(`/api/orders/${id}/revise`, {
    lines: more.lines.map(({ lineId }, index) => ({ lineId, quantity: index === 0 ? 1 : 0 })),
  });
  const { lines } = await reads(`/api/orders/${id}`, {
    state: 'APPROVED',
    subtotal: 10_000,
    discount: 5000,
    total: 8000,
  });

  expect(lines).toMatchObject([{ itemId: 'rice', quantity: 1 }]);
  expect(await shop.store.get(`/api/tickets/${id}`)).toMatchObject({ state: 'AWAITING_ACCEPTANCE', lines });
  expect((await shop.left()).available).toBe(9);
  expect(await onCard(id)).toEqual({ held: 8000, charged: 0 });
  await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 60 });
  await reads(`/api/payments/${id}`, { state: 'CAPTURED', captured: 8000 });
  await reads(`/api/settlement/orders/${id}`, { subtotal: 10_000 });
});

test('a revision is refused at once for stock, an unknown item, no lines left, or an accepted order', async () => {
  const shop = await openShop();
  const [{ id }, late] = await Promise.all([shop.approved(), accepted(shop)]);
  expect((await revise(shop, id, { rice: 9 })).body).toMatchObject({ status: 409, code: 'sold_out' });
  expect((await revise(shop, id, { cake: 1 })).body).toMatchObject({ status: 422, code: 'unknown_item' });
  expect((await revise(shop, id, { rice: 0 })).body).toMatchObject({ status: 400, errors: [{ field: 'lines' }] });
  expect((await revise(shop, late.id, { rice: 1 })).body).toMatchObject({ status: 409, code: 'already_accepted' });
  expect(await shop.left()).toMatchObject({ available: 6, reserved: 0 });
});

test('a revision locks order and ticket, and a declined increase leaves everything as it was', async () => {
  const shop = await openShop();
  const { id, intentId } = await revisionAtPivot(shop);
  expect(await shop.left()).toMatchObject({ available: 5, reserved: 3 });
  for (const answer of [
    await revise(shop, id, { rice: 1 }),
    await shop.store.send('POST', `/api/tickets/${id}/accept`, { readyInMinutes: 5 }),
  ]) {
    expect([answer.status, answer.headers.get('retry-after')]).toEqual([409, '1']);
  }

  await control(`payment_intents/${intentId}/fail_authentication`);
  const { lines } = await reads(`/api/orders/${id}`, {
    state: 'APPROVED',
    reason: 'authentication_failed',
    total: 23_000,
  });
  await sagasEnded(id);
  expect(await shop.store.get(`/api/tickets/${id}`)).toMatchObject({ state: 'AWAITING_ACCEPTANCE', lines });
  expect(await shop.left()).toMatchObject({ available: 8, reserved: 0 });
  expect(await operator.get(`/api/payments/${id}`)).toMatchObject({ state: 'AUTHORIZED', authorized: 23_000 });
  expect(await onCard(id)).toEqual({ held: 23_000, charged: 0 });
});

test('a cancel during a revision is stored, turns the revision back and is carried out', async () => {
  const shop = await openShop();
  const { id } = await revisionAtPivot(shop);
  await shop.customer.post(`/api/orders/${id}/cancel`);
  await reads(`/api/orders/${id}`, { state: 'CANCELED' });
  expect((await sagasEnded(id)).map(({ phase }) => phase)).toEqual(['completed', 'compensated', 'completed']);
  expect((await intentsOf(id)).map(({ status }) => status)).toEqual(['canceled', 'canceled']);
  expect(await shop.left()).toMatchObject({ available: 10, reserved: 0 });
});

test('a refused revision returns exactly what it reserved, also of an item that was unlimited at checkout', async () => {
  const shop = await openShop({ stock: null });
  const { id } = await shop.approved();
  await shop.store.put(`/api/stock/${shop.store.id}/rice`, { available: 10 });
  // Only the kitchen knows that the item is gone, so the saga begins.
  await shop.menuIsCopied();
  await sql('kitchen', 'delete from menu_items where store_id = $1', [shop.store.id]);
  await revise(shop, id, { rice: 5 });
  await reads(`/api/orders/${id}`, { state: 'APPROVED', reason: 'item_unavailable', total: 23_000 });
  expect(await shop.left()).toMatchObject({ available: 10, reserved: 0 });
  // The copy follows, so that a later audit of this stack finds nothing.
  await shop.store.put(`/api/stores/${shop.store.id}/menu`, { items: [] });
});
