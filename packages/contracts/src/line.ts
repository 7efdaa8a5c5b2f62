// A line of an order. Order prices it and the kitchen checks it, both with `priceLine`.
import { mustKnow } from '@tiffin/kit/declare';
import { v5 as uuidFrom } from 'uuid';
import { z } from 'zod';
import { isExhausted, type Menu, type MenuItem, type OptionGroup } from './menu.ts';
import { amount, basisPoints, id, price } from './values.ts';

/** What one unit is and costs, frozen when the line is made. */
const unit = z.object({
  itemId: id,
  name: z.string(),
  price: amount.describe('Of one unit, with its options'),
  options: mustKnow(z.array(z.object({ id, name: z.string(), price }))).optional(),
  taxBp: basisPoints.optional().describe('The rate of the tax that the price includes'),
});
type Unit = z.infer<typeof unit>;

const orderLine = z.object({
  lineId: z.guid(),
  ...unit.shape,
  quantity: z.int().min(1),
  note: mustKnow(z.string()).optional(),
});
export type OrderLine = z.infer<typeof orderLine>;

/** A line as it is sent and stored. Version 0.1 drops its ID, which `withLineId` gives back. */
export const line = orderLine.partial({ lineId: true });
export type Line = z.infer<typeof line>;

export const optionIdsOf = ({ options = [] }: Pick<Unit, 'options'>): string[] => options.map((it) => it.id);

/**
 * Units that are alike share a line, so its ID is made from what sets them apart. A note is the customer's own words,
 * so lines that differ only in that are numbered instead. Anything added here must leave the ID of a unit without it as
 * it is.
 */
export function lineIdOf(it: Unit, number = 0): string {
  const name = [it.itemId, it.price, ...optionIdsOf(it).toSorted()].join('/');
  return uuidFrom(number === 0 ? name : `${name} ${number}`, uuidFrom.URL);
}

export const withLineId = (sent: Line): OrderLine => ({ ...sent, lineId: sent.lineId ?? lineIdOf(sent) });

/** Some units of a line. */
export const lineUnits = z.object({ lineId: z.guid().toLowerCase(), quantity: z.int().min(1) });
export type LineUnits = z.infer<typeof lineUnits>;

export const unitsOfLine = (named: readonly LineUnits[], lineId: string): number =>
  named.reduce((sum, it) => sum + (it.lineId === lineId ? it.quantity : 0), 0);

/** Units that a store has taken off an order after accepting it. Their refund has the same ID. */
export const removal = z.object({ id: z.guid(), lines: z.array(lineUnits) });
export type Removal = z.infer<typeof removal>;

/** Divides lines into the units that are left to make and those that were removed. */
export function afterRemovals(
  lines: readonly Line[],
  removals: readonly Removal[],
): Record<'left' | 'removed', OrderLine[]> {
  const named = removals.flatMap((it) => it.lines);
  const withUnits = (quantityOf: (ordered: number, removed: number) => number): OrderLine[] =>
    lines
      .map(withLineId)
      .map((it) => ({ ...it, quantity: quantityOf(it.quantity, unitsOfLine(named, it.lineId)) }))
      .filter(({ quantity }) => quantity > 0);
  return { left: withUnits((ordered, removed) => ordered - removed), removed: withUnits(Math.min) };
}

/** By line ID. Services store notes apart from lines, so that no later change of a line brings an erased one back. */
export type LineNotes = Readonly<Record<string, string>>;

export const notesOf = (lines: readonly Line[]): LineNotes =>
  Object.fromEntries(lines.flatMap((it) => (it.note === undefined ? [] : [[withLineId(it).lineId, it.note]])));

export const withoutNotes = (lines: readonly Line[]): Line[] => lines.map(({ note: _note, ...line }) => line);

export function withNotes<Of extends Line>(lines: readonly Of[], notes: LineNotes): Of[] {
  if (Object.keys(notes).length === 0) return [...lines];
  return lines.map((it) => {
    const note = notes[withLineId(it).lineId];
    return note === undefined ? it : { ...it, note };
  });
}

/** What a customer asks for. */
export interface Choice {
  readonly itemId: string;
  readonly options?: readonly string[];
}

export interface ChoiceProblem {
  readonly code: 'unknown_item' | 'invalid_options' | 'sold_out';
  readonly detail: string;
}

function howMany({ min, max }: OptionGroup): string {
  if (min === max) return `exactly ${min}`;
  return min === 0 ? `at most ${max}` : `${min} to ${max}`;
}

function whyInvalid(item: MenuItem, groups: readonly OptionGroup[], chosen: readonly string[]): string | undefined {
  if (groups.length < (item.optionGroups ?? []).length) return `The options of ${item.name} are being changed.`;
  const [offered, wanted] = [new Set(groups.flatMap(optionIdsOf)), new Set(chosen)];
  const stray = chosen.find((it) => !offered.has(it));
  if (stray !== undefined) return `${item.name} has no option ${stray}.`;
  if (wanted.size < chosen.length) return `An option of ${item.name} is chosen twice.`;
  const unmet = groups.find(({ min, max, options }) => {
    const count = options.filter((option) => wanted.has(option.id)).length;
    return count < min || count > max;
  });
  return unmet && `${item.name} takes ${howMany(unmet)} of "${unmet.name}".`;
}

/** One unit of a choice at the menu's price, or why it cannot be had. What is only sold out has both. */
export function priceLine(menu: Menu, choice: Choice): { unit?: Unit; problem?: ChoiceProblem } {
  const { itemId, options: chosen = [] } = choice;
  const item = menu.items.find((it) => it.id === itemId);
  if (!item) return { problem: { code: 'unknown_item', detail: `The item ${itemId} is not on the menu.` } };

  const groups = (item.optionGroups ?? []).flatMap((it) => menu.optionGroups?.find((group) => group.id === it) ?? []);
  const wanted = new Set(chosen);
  const options = groups.flatMap((group) => group.options.filter((option) => wanted.has(option.id)));
  const gone = item.soldOut || groups.some(isExhausted) ? item : options.find((option) => option.soldOut);
  const what = gone === item ? item.name : `${gone?.name} for ${item.name}`;
  const soldOut = gone && ({ code: 'sold_out', detail: `${what} is sold out.` } as const);
  const invalid = whyInvalid(item, groups, chosen);
  if (invalid) return { problem: soldOut ?? { code: 'invalid_options', detail: invalid } };

  return {
    problem: soldOut,
    unit: {
      itemId,
      name: item.name,
      price: options.reduce((sum, option) => sum + option.price, item.price),
      ...(options.length > 0 && { options: options.map((it) => ({ id: it.id, name: it.name, price: it.price })) }),
      ...(item.taxBp !== undefined && { taxBp: item.taxBp }),
    },
  };
}

export const lineTotal = (it: Pick<Line, 'price' | 'quantity'>): number => it.price * it.quantity;

/** Lines as the API shows them, on a quote, an order and its ticket. */
export const linesView = z
  .array(line)
  .transform((lines) => lines.map((it) => ({ ...withLineId(it), total: lineTotal(it) })))
  .pipe(z.array(orderLine.extend({ total: amount.describe('`price` times `quantity`') })));
