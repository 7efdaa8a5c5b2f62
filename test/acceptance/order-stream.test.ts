import { eventually } from '../support/eventually.ts';
import { openShop } from '../support/shop.ts';
import { url } from '../support/stack.ts';

async function follow(customer, query, signal) {
  const headers = { authorization: `Bearer ${await customer.token}` };
  const { body } = await fetch(`${url}/api/orders/stream${query}`, { headers, signal });
  let text = '';
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (chunk) => void (text += chunk) }))
    .catch(() => {});
  return () => [...text.matchAll(/^data: (.*)\n\n/gm)].map(([, data]) => JSON.parse(data));
}

test("a customer is sent their orders as they stand and as they change, and nobody else's", async () => {
  const [shop, other] = await Promise.all([openShop(), openShop()]);
  const [earlier] = await Promise.all([shop.approved(), other.approved()]);
  const closing = new AbortController();
  try {
    const events = await follow(shop.customer, `?consumerId=${other.customer.id}`, closing.signal);
    await eventually(() => expect(events()).toEqual([earlier]));
    const { id } = await shop.place();
    await eventually(() => expect(events().at(-1)).toMatchObject({ id, state: 'APPROVED' }));
    await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 600 });
    await eventually(() => expect(events().at(-1)).toMatchObject({ id, stage: 'accepted' }));
    expect(events().at(-1)).toEqual(await shop.customer.get(`/api/orders/${id}`));
    expect(events().filter((order) => order.id !== id)).toEqual([earlier]);
  } finally {
    closing.abort();
  }
});
