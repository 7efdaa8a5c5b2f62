import type { OrderingRules, allStores } from '@tiffin/contracts';
import type { FactsOf } from '@tiffin/kit';
import { z } from 'zod';

/** A store that registers itself is `pending` until an operator decides. Only an `active` one takes orders. */
export const standing = z.enum(['pending', 'active', 'suspended']);
export type Standing = z.infer<typeof standing>;

export interface Store extends OrderingRules {
  readonly id: string;
  readonly version: number;
  readonly name: string;
  readonly address: string;
  readonly phone: string | null;
  readonly email: string | null;
  readonly standing: Standing;
  /** Whether it has ever been active. */
  readonly approved: boolean;
  readonly deliveryFee: number;
  /** The store's own switch. It takes orders while this is on and its hours allow. */
  readonly open: boolean;
  /** Why Tiffin turned that switch off, until the store turns it on again. */
  readonly closedReason: 'missed_tickets' | null;
}

/** The store as customers and other services meet it: closed, unless it is active. */
export const asOffered = (store: Store): Store => ({ ...store, open: store.open && store.standing === 'active' });

export const factsOfStore = (store: Store): FactsOf<typeof allStores> => ({
  ...asOffered(store),
  storeId: store.id,
  rules: store,
});
