import type { Line, MenuItem } from '@tiffin/contracts';
import type { Quantity } from '../stock/stock-table.ts';

export interface Amounts {
  readonly subtotal: number;
  readonly deliveryFee: number;
  readonly discount: number;
  readonly total: number;
}

/** One line per item, at the menu's price. The menu has every item. */
export function priceLines(wanted: readonly Quantity[], menu: readonly MenuItem[]): Line[] {
  const quantities = new Map<string, number>();
  for (const { itemId, quantity } of wanted) quantities.set(itemId, (quantities.get(itemId) ?? 0) + quantity);
  return [...quantities].map(([itemId, quantity]) => {
    const { name, price } = menu.find((item) => item.id === itemId) as MenuItem;
    return { itemId, name, price, quantity };
  });
}

export function amountsFor(lines: readonly Line[], deliveryFee: number, couponAmount = 0): Amounts {
  const subtotal = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  const discount = Math.min(couponAmount, subtotal);
  return { subtotal, deliveryFee, discount, total: subtotal + deliveryFee - discount };
}
