import { eventually } from '../support/eventually.ts';
import { addKey, addMember, removeMember, revokeKey } from '../support/members.ts';
import { openShop } from '../support/shop.ts';
import { as, operator, reads, unique } from '../support/stack.ts';
import { listen } from '../support/ticket-stream.ts';

test('the streams of a removed member and of a revoked key end, and those of their colleagues go on', async () => {
  const shop = await openShop();
  const callers = await Promise.all([addMember(shop, 'staff'), addKey(shop), addMember(shop, 'staff'), addKey(shop)]);
  const [cook, till, ...others] = await Promise.all([...callers, shop.store].map((caller) => listen(caller)));
  const first = [(await shop.approved()).id, 'AWAITING_ACCEPTANCE'];
  await Promise.all([cook.sees([first]), till.sees([first])]);

  await Promise.all([removeMember(shop, callers[0]), revokeKey(shop, callers[1])]);
  await eventually(() => expect([cook.hasEnded(), till.hasEnded()]).toEqual([true, true]));
  const second = [(await shop.approved()).id, 'AWAITING_ACCEPTANCE'];
  for (const tablet of others) await tablet.sees([first, second]).finally(() => tablet.close());
});

test('a suspended store finishes its order, takes no other, and cannot open itself', async () => {
  const shop = await openShop();
  const path = `/api/stores/${shop.store.id}`;
  const [cook, underWay] = await Promise.all([addMember(shop, 'staff'), shop.approved()]);
  await operator.put(`${path}/standing`, { standing: 'suspended' });
  await shop.store.put(path, { ...shop.profile, open: true, standing: 'active' });
  expect(await cook.put(`${path}/open`, { open: true })).toMatchObject({ standing: 'suspended', openNow: false });

  await reads(`/api/orders/${(await shop.place()).id}`, { state: 'REJECTED', reasonCode: 'store_closed' });
  await cook.post(`/api/tickets/${underWay.id}/accept`, { readyInMinutes: 30 });
  await reads(`/api/orders/${underWay.id}`, { stage: 'accepted' });
  await cook.post(`/api/orders/${underWay.id}/cancel`);
  await reads(`/api/orders/${underWay.id}`, { state: 'CANCELED', reasonCode: 'canceled_by_store' });

  await operator.put(`${path}/standing`, { standing: 'active' });
  await shop.approved();
});

test('a store that registers itself takes orders once an operator approves it', async () => {
  const [shop, owner] = [await openShop(), as('store', unique('newcomer'))];
  const path = `/api/stores/${owner.id}`;
  await owner.put(path, shop.profile);
  await owner.put(`${path}/menu`, { items: shop.items });
  const early = await shop.place({ storeId: owner.id });
  await reads(`/api/orders/${early.id}`, { state: 'REJECTED', reasonCode: 'store_closed' });
  await operator.put(`${path}/standing`, { standing: 'active' });
  await shop.approved({ storeId: owner.id });
});
