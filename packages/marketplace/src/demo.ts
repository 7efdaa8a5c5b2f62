import { ApiClient } from '@tiffin/client';
import { DEMO_CONSUMER, DEMO_STORES, seedDemoData } from '@tiffin/demo';
import type { DemoStack } from '@tiffin/stack';

export default async function demo({ url, tokenOf }: DemoStack): Promise<string> {
  await seedDemoData(new ApiClient(url, await tokenOf('operator', 'tiffin-up')));
  const [store] = DEMO_STORES;
  const order = {
    storeId: store.id,
    lines: [{ itemId: store.items[0].id, quantity: 2 }],
    address: '10 Demo Street',
    paymentMethod: 'pm_card_visa',
  };
  const curl = [
    `curl ${url}/api/orders`,
    `-H 'Content-Type: application/json'`,
    `-d '${JSON.stringify(order)}'`,
    // The shell makes a new key each time, so each paste is a new order.
    `-H "Idempotency-Key: $(node -p 'crypto.randomUUID()')"`,
    `-H 'Authorization: Bearer ${await tokenOf('customer', DEMO_CONSUMER)}'`,
  ];
  return `Place an order in the web app, or from a shell:\n\n${curl.join(' ')}`;
}
