import { findStack, type StackOptions } from '../client.ts';
import { sagaStory } from '../demo/saga-story.ts';
import { DEMO_CONSUMER, DEMO_STORES, seedDemoData } from '../stack/demo-data.ts';
import { waitUntil } from '../wait-until.ts';

export async function demo(options: StackOptions): Promise<void> {
  const stack = findStack(options);
  const operator = await stack.as('operator', 'tiffin-demo');
  const customer = await stack.as('customer', DEMO_CONSUMER);
  await seedDemoData(operator);
  const [store] = DEMO_STORES;
  for (const paymentMethod of ['pm_card_visa', 'pm_card_chargeDeclined']) {
    const lines = [{ itemId: store.items[0].id, quantity: 2 }];
    const checkout = { storeId: store.id, consumerId: DEMO_CONSUMER, lines, address: '9 Demo Street', paymentMethod };
    const { id } = await customer.post<{ id: string }>('/api/orders', checkout);
    const state = await waitUntil('the order to be decided', async () => {
      const order = await customer.get<{ state: string }>(`/api/orders/${id}`);
      return order.state !== 'APPROVAL_PENDING' && order.state;
    });
    console.log(`Order ${id}, paid with ${paymentMethod}: ${state}\n${await sagaStory(operator, id)}\n`);
  }
}
