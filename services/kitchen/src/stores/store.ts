import type { Line, MenuItem } from '@tiffin/contracts';

export interface Store {
  readonly id: string;
  readonly name: string;
  readonly address: string;
  readonly deliveryFee: number;
  readonly open: boolean;
}

/** What a store asks now for some of its items. */
export interface Offer {
  readonly open: boolean;
  readonly deliveryFee: number;
  readonly items: MenuItem[];
}

export type OfferRefusal = 'store_closed' | 'item_unavailable' | 'price_changed';

/** The order was priced from a copy of the menu, which may have been behind. */
export function whyNotOnOffer(
  offer: Offer | undefined,
  lines: readonly Line[],
  deliveryFee: number,
): OfferRefusal | undefined {
  if (!offer?.open) return 'store_closed';
  const prices = new Map(offer.items.map((item) => [item.id, item.price]));
  if (lines.some((line) => !prices.has(line.itemId))) return 'item_unavailable';
  const samePrices = lines.every((line) => prices.get(line.itemId) === line.price);
  return samePrices && deliveryFee === offer.deliveryFee ? undefined : 'price_changed';
}
