// From a file's bytes to its rows of text.
import {
  UnreadableFile,
  findHeadings,
  quoted,
  rowsOf,
  textOf,
  type Headings,
  type SheetRow,
} from '@tiffin/spreadsheet';
import { asWritten } from './cells.ts';
import { COLUMN_NAMES, columnFinder } from './columns.ts';
import { refusal, tooLarge, type Fault } from './faults.ts';
import { readPrice, type Currency } from './prices.ts';

/** More than a menu has room for. */
const MAX_ROWS = 70_000;
const MAX_CELL_LENGTH = 20_000;
const REQUIRED = ['name', 'price'];
const TOTAL = /^((sub|grand )?totals?|sum|합계):?$/i;

export interface Row {
  readonly number: number;
  /** By column. A column that the file lacks is not there. */
  readonly cells: Readonly<Partial<Record<string, string>>>;
}

export interface Sheet {
  readonly headingRow: number;
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
  /** Those of the rows that are left out. */
  readonly faults: readonly Fault[];
}

const ofFile = (row: number, message: string): Fault => ({ row, field: 'file', message });

function* faultsOfHeadings({ row, written, names }: Headings): Generator<Fault> {
  for (const field of REQUIRED) {
    if (!names.includes(field)) yield { row, field, message: 'is missing from the headings' };
  }
  const unknown = `is not a known column. Remove it, or name it one of ${COLUMN_NAMES.join(', ')}`;
  for (const [place, heading] of written.entries()) {
    const name = names[place];
    if (name && names.indexOf(name) < place) yield { row, field: name, message: 'heads two columns' };
    if (!name && heading.trim()) yield { row, field: heading.slice(0, 40).toWellFormed(), message: unknown };
  }
}

/** Without quotes, 9,000 is a price of 9 and a description of 000. */
function isPriceCut(record: readonly string[], { delimiter, names }: Headings, currency: Currency): boolean {
  const place = names.indexOf('price');
  const [price, next = ''] = record.slice(place);
  if (delimiter !== ',' || names[place + 1] === 'id' || names[place + 1] === 'tax' || !/^\d\d/.test(next)) return false;
  return typeof readPrice(`${price},${next}`, currency) === 'number';
}

function faultOfRow(
  { number: row, cells: record, fault }: SheetRow,
  headings: Headings,
  currency: Currency,
): Fault | undefined {
  const { names } = headings;
  if (fault) return ofFile(row, fault);
  if (isPriceCut(record, headings, currency)) {
    return { row, field: 'price', message: 'seems to be cut in two at its comma. Put it in double quotes' };
  }
  const stray = record.find((cell, place) => !names[place] && cell.trim());
  if (stray) return ofFile(row, `has ${quoted(stray)} in a column with no heading`);
  const field = names.find((_, place) => (record[place] ?? '').length > MAX_CELL_LENGTH);
  return field === undefined ? undefined : { row, field, message: 'is far too long' };
}

export const withPlainLineBreaks = (cell: string): string => cell.replaceAll(/\r\n?/g, '\n');

function readSheet(bytes: Uint8Array, currency: Currency): Sheet {
  const text = textOf(bytes);
  const headings = findHeadings(text, columnFinder(currency), REQUIRED);
  const faults = [...faultsOfHeadings(headings)];
  if (faults.length > 0) throw refusal(faults);
  const written = rowsOf(text, headings, MAX_ROWS);
  if (!written) throw tooLarge(`The file has more than ${MAX_ROWS} rows.`);

  const places = headings.names.flatMap((name, place) => (name ? [{ name, place }] : []));
  const headingRow = headings.row;
  const rows: Row[] = [];
  for (const it of written) {
    const { number } = it;
    const cells: Record<string, string> = {};
    for (const { name, place } of places) cells[name] = asWritten(withPlainLineBreaks(it.cells[place] ?? '').trim());
    if (number > headingRow) {
      const fault = faultOfRow(it, headings, currency);
      if (fault) faults.push(fault);
      else rows.push({ number, cells });
    } else if (cells.name && typeof readPrice(cells.price ?? '', currency) === 'number') {
      // Sorting a whole sheet moves its headings down.
      faults.push(ofFile(number, `has a name and a price above the headings, which are in row ${headingRow}`));
    }
  }
  const last = rows.at(-1);
  if (last && !last.cells.id && TOTAL.test(last.cells.name ?? '')) {
    faults.push({ row: last.number, field: 'name', message: 'seems to head a sum. Remove the row, or give it an id' });
  }
  return { headingRow, columns: places.map(({ name }) => name), rows, faults };
}

export function readRows(bytes: Uint8Array, currency: Currency): Sheet {
  try {
    return readSheet(bytes, currency);
  } catch (error) {
    throw error instanceof UnreadableFile ? refusal([ofFile(error.row, error.message)]) : error;
  }
}
