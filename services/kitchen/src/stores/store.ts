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

type PriceRefusal = 'item_unavailable' | 'price_changed';

/** An order is priced from a copy of the menu, which may have been behind. */
export function whyNotAtThesePrices(items: readonly MenuItem[], lines: readonly Line[]): PriceRefusal | undefined {
  const prices = new Map(items.map((item) => [item.id, item.price]));
  if (lines.some((line) => !prices.has(line.itemId))) return 'item_unavailable';
  return lines.every((line) => prices.get(line.itemId) === line.price) ? undefined : 'price_changed';
}

export function whyNotOnOffer(
  offer: Offer | undefined,
  lines: readonly Line[],
  deliveryFee: number,
): 'store_closed' | PriceRefusal | undefined {
  if (!offer?.open) return 'store_closed';
  return whyNotAtThesePrices(offer.items, lines) ?? (deliveryFee === offer.deliveryFee ? undefined : 'price_changed');
}
