import { storeOffer } from '@tiffin/contracts';
import { answers, type Queries } from '@tiffin/kit';
import { findItems } from '../menus/menu-table.ts';
import { findStore } from '../stores/store-table.ts';
import { asOffered } from '../stores/store.ts';
import type { Offer } from './offer.ts';

export async function findOffer(db: Queries, storeId: string, itemIds: readonly string[]): Promise<Offer | undefined> {
  const [store, menu] = await Promise.all([findStore(db, storeId), findItems(db, storeId, itemIds)]);
  return store && { ...asOffered(store), ...menu };
}

export const offerLookup = answers(storeOffer, ['order'], async (db, { storeId, itemIds }) => {
  const offer = await findOffer(db, storeId, itemIds);
  return offer ? { ...offer, rules: offer } : null;
});
