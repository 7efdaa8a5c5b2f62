// The columns of a menu's file. A row is a dish, an option group or one of a group's options.
import { plainHeading } from '@tiffin/spreadsheet';
import { count, list, money, percent, text, yesOrNo, type CellFormat } from './cells.ts';
import type { Currency } from './prices.ts';

export const ROW_TYPES = ['dish', 'group', 'option'] as const;
export type RowType = (typeof ROW_TYPES)[number];

/** A dish, a group or an option, by the fields of the JSON menu. */
export type Entry = Readonly<Record<string, unknown>>;

interface Column {
  readonly name: string;
  /** Its field in the JSON menu. */
  readonly field: string;
  readonly format: CellFormat<unknown>;
  readonly of: readonly RowType[];
}

const column = (name: string, format: Column['format'], of: Column['of'], field = name): Column => ({
  name,
  field,
  format,
  of,
});

/** In the order of an export, after `type`. */
export const COLUMNS = [
  column('id', text, ROW_TYPES),
  column('name', text, ROW_TYPES),
  column('price', money, ['dish', 'option']),
  column('tax', percent, ['dish'], 'taxBp'),
  column('category', text, ['dish']),
  column('description', text, ['dish']),
  column('imageUrl', text, ['dish']),
  column('allergens', list, ['dish', 'option']),
  column('soldOut', yesOrNo, ['dish', 'option']),
  column('optionGroups', list, ['dish', 'option']),
  column('min', count, ['group']),
  column('max', count, ['group']),
];

export const COLUMN_NAMES = ['type', ...COLUMNS.map(({ name }) => name)];

/** Gives the function that finds a heading's column. `Sold out` is `soldOut`, and in euros `Price (€)` is `price`. */
export function columnFinder({ marks }: Currency): (heading: string) => string | undefined {
  const names = new Map(COLUMN_NAMES.map((name) => [plainHeading(name), name]));
  for (const mark of marks) names.set(plainHeading(`price${mark}`), 'price');
  return (heading) => names.get(plainHeading(heading));
}

export function cellOf(entry: Entry, { field, format }: Column, currency: Currency): string {
  const value = entry[field];
  return value === undefined || value === null ? '' : format.write(value, currency);
}
