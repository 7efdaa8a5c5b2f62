import { orderId } from '@tiffin/contracts';
import type { Queries } from '@tiffin/kit';

/** It compares the names itself, since in the C locale PostgreSQL knows the case of only the letters A to Z. */
async function storesMatching(db: Queries, text: string): Promise<string[]> {
  const stores = await db.all<{ id: string; name: string }>`select id, name from stores`;
  const part = text.toLowerCase();
  return [text, ...stores.filter(({ name }) => name.toLowerCase().includes(part)).map(({ id }) => id)];
}

/** What a search's text may stand for, by column. Each has an index, and an order needs to match one. */
export async function meaningsOf(db: Queries, text: string, consumerIds: string[] = []): Promise<[string, string[]][]> {
  const bare = text.replace(/^#\s*/, '').toLowerCase();
  const meanings = {
    'right(order_id::text, 6)': /^[\da-f]{6}$/.test(bare) ? [bare] : [],
    order_id: orderId.safeParse(bare).success ? [bare] : [],
    consumer_id: [text, ...consumerIds],
    store_id: await storesMatching(db, text),
  };
  return Object.entries(meanings).filter(([, values]) => values.length > 0);
}
