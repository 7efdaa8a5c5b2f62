import { expectRejected } from '../support/endings.ts';
import { clock, testbed } from '../support/market.ts';
import { openShop } from '../support/shop.ts';
import { reads } from '../support/stack.ts';

test('an order placed after the erasure is rejected, even if a sweep finds it undecided', async () => {
  const shop = await openShop();
  await shop.customer.delete(`/api/consumers/${shop.customer.id}`);
  await clock.advance('1s');
  const release = testbed.holdMessages();
  const order = await shop.place({ couponCode: shop.couponCode });
  await clock.advance('31s');
  release();
  await expectRejected(shop, order, 'unknown_consumer', 'REJECTED');
});

test('an order that is undecided at the erasure is cancelled', async () => {
  const shop = await openShop();
  const { id } = await shop.place({ paymentMethod: 'pm_card_authenticationRequired' });
  await testbed.idle();
  await shop.customer.delete(`/api/consumers/${shop.customer.id}`);
  await reads(`/api/orders/${id}`, { state: 'CANCELED', reason: 'consumer_erased', address: null });
});
