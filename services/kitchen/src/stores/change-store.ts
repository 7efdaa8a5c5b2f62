import { kitchenEvents } from '@tiffin/contracts';
import type { Tx } from '@tiffin/kit';
import { saveStore } from './store-table.ts';
import { factsOfStore, type Store } from './store.ts';

/** Saves a store and announces it. Hold the store's key. */
export async function changeStore(tx: Tx, store: Parameters<typeof saveStore>[1]): Promise<Store> {
  const saved = await saveStore(tx, store);
  tx.publish(kitchenEvents.StoreChanged, factsOfStore(saved));
  return saved;
}
