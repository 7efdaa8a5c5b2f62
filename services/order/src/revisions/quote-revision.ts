import { optionIdsOf, type OrderLine } from '@tiffin/contracts';
import { invalidField } from '@tiffin/kit';
import { belowCouponMinimum } from '../coupons/coupon.ts';
import type { Offer } from '../menus/menu-copy.ts';
import { addUnits, haveSameOptions, type Wanted } from '../pricing/add-units.ts';
import { belowMinimumCharge, belowMinimumOrder } from '../pricing/minimums.ts';
import type { BasketProblem } from '../pricing/problems.ts';
import { quote, subtotalOf, type Basket, type Quote } from '../pricing/quote.ts';

/** The new quantity of a line, which is named by its ID, or by its item and whatever else tells it from the others. */
interface LineChange {
  readonly lineId?: string;
  readonly itemId?: string;
  readonly options?: readonly string[];
  readonly note?: string;
  readonly quantity: number;
}

interface Changes {
  /** The order's lines, less the units that go. Some may have none left. */
  readonly kept: OrderLine[];
  readonly added: Wanted[];
}

const isNamedBy = (line: OrderLine, { lineId, itemId, options, note }: Omit<LineChange, 'quantity'>): boolean =>
  (lineId === undefined || line.lineId === lineId) &&
  (itemId === undefined || line.itemId === itemId) &&
  (options === undefined || haveSameOptions(line, options)) &&
  (note === undefined || (line.note ?? '') === note);

function lineNamed(lines: readonly OrderLine[], change: LineChange, field: string): OrderLine | undefined {
  const named = lines.filter((line) => isNamedBy(line, change));
  if (change.lineId !== undefined && named.length === 0)
    throw invalidField(`${field}.lineId`, 'names no line of the order');
  if (named.length > 1) throw invalidField(`${field}.itemId`, `is on ${named.length} lines, so name one by its lineId`);
  return named[0];
}

/** Tells the units that go from those that come. Changes that name one line are summed. */
export function changesTo(lines: readonly OrderLine[], changes: readonly LineChange[]): Changes {
  const targets = new Map<OrderLine, { quantity: number; field: string }>();
  const added: Wanted[] = [];
  for (const [index, change] of changes.entries()) {
    const { itemId, options, note, quantity } = change;
    const field = `lines.${index}`;
    const line = lineNamed(lines, change, field);
    if (line) targets.set(line, { quantity: (targets.get(line)?.quantity ?? 0) + quantity, field });
    else if (itemId !== undefined && quantity > 0)
      added.push({ itemId, options, note: note || undefined, quantity, field });
  }
  const unnamed = (line: OrderLine): OrderLine[] => lines.slice(lines.indexOf(line)).filter((it) => !targets.has(it));
  const more = [...targets].flatMap(([line, target]): Wanted[] => {
    const choice = { itemId: line.itemId, options: optionIdsOf(line), note: line.note };
    // Units that this same request has put on a line of their own count, so that sending it again adds nothing.
    const alike = unnamed(line).filter((it) => isNamedBy(it, { ...choice, note: line.note ?? '' }));
    const quantity = alike.reduce((missing, it) => missing - it.quantity, target.quantity - line.quantity);
    return quantity > 0 ? [{ ...choice, quantity, field: target.field, moreOf: line }] : [];
  });
  const kept = lines.map((line) => ({
    ...line,
    quantity: Math.min(line.quantity, targets.get(line)?.quantity ?? Infinity),
  }));
  return { kept, added: [...more, ...added] };
}

/**
 * The units that stay keep their price, and those that come cost today's. An order that is under a minimum that has
 * since been raised may still grow.
 */
export function quoteRevision(
  order: Basket,
  { kept, added }: Changes,
  offer: Offer,
  minimumCharge: number,
): { quoted: Quote; problems: BasketProblem[]; conflictsWithOffer: boolean } {
  const { lines, problems: ofLines } = addUnits(kept, added, offer);
  if (lines.length === 0 && ofLines.length === 0)
    throw invalidField('lines', 'would leave the order empty; cancel it instead');
  const quoted = quote({ ...order, lines });
  const hasShrunk = quoted.subtotal < subtotalOf(order.lines);
  const ofOffer = [...ofLines, ...(hasShrunk ? belowMinimumOrder(quoted.subtotal, offer.minimumOrder) : [])];
  const problems = [
    ...ofOffer,
    ...belowCouponMinimum(order.coupon, quoted.subtotal),
    ...belowMinimumCharge(quoted.total, minimumCharge),
  ];
  return { quoted, problems, conflictsWithOffer: ofOffer.length > 0 };
}
