// From a log's bytes to its rows of text, whether it is CSV or JSON.
import { UnreadableFile, findHeadings, rowsOf, textOf } from '@tiffin/spreadsheet';
import { errorMessage } from '@tiffin/system';
import { z } from 'zod';
import { REQUIRED, knownHeading, placesAmong, refuseUnreadRollback, type Cells, type Column } from './columns.ts';

const MAX_ROWS = 500_000;

interface LogRow {
  /** As a spreadsheet or an editor shows it. In a JSON array, the entry's place. */
  readonly number: number;
  readonly cell: Cells;
}

export function inRow<Value>(number: number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new Error(`Row ${number}: ${errorMessage(error)}`);
  }
}

const tidy = (text: string): string =>
  text
    .normalize('NFKC')
    .replaceAll(/\p{Cf}/gu, '')
    .trim();

const jsonObject = z.record(z.string(), z.unknown());
const ID_FIELDS = ['id', 'key', 'number', 'name'];

/** A list has an entry on each line, and an object stands for its ID. */
function jsonText(value: unknown, column: Column): string {
  if (Array.isArray(value)) return value.map((entry) => jsonText(entry, column)).join('\n');
  if (value === undefined || value === null) return '';
  if (typeof value !== 'object') return typeof value === 'string' ? value : JSON.stringify(value);
  if (column === 'status') return '';
  const [id, ...others] = ID_FIELDS.filter((name) => name in value);
  if (id && others.length === 0) return jsonText(Reflect.get(value, id), column);
  throw new Error(`the ${column} is an object, and needs exactly one of ${ID_FIELDS.join(', ')}. Or write it as text.`);
}

/** Gives the function that reads an entry. Entries with the same field names share the search for their columns. */
function jsonRowReader(): (entry: unknown, number: number) => LogRow {
  const places = new Map<string, (column: Column) => number>();
  return (entry, number) => {
    const fields = jsonObject.safeParse(entry).data;
    if (!fields) throw new Error('a deployment must be a JSON object.');
    const [names, values] = [Object.keys(fields), Object.values(fields)];
    const key = JSON.stringify(names);
    const placeOf = places.get(key) ?? placesAmong(names);
    places.set(key, placeOf);
    refuseUnreadRollback(names, values, placeOf);
    return { number, cell: (column) => tidy(jsonText(values[placeOf(column)], column)) };
  };
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new Error('it is not valid JSON. Write one array, or each object on a line of its own, as `jq -c` does.');
  }
}

function fromJsonLines(text: string): LogRow[] {
  const jsonRow = jsonRowReader();
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? inRow(index + 1, () => jsonRow(parseLine(line), index + 1)) : []));
}

function fromJsonArray(text: string): LogRow[] {
  let entries: unknown[];
  try {
    entries = JSON.parse(text) as unknown[];
  } catch (error) {
    throw new Error(`The log starts as a JSON array, and is not one: ${errorMessage(error)}`);
  }
  const jsonRow = jsonRowReader();
  return entries.map((entry, index) => inRow(index + 1, () => jsonRow(entry, index + 1)));
}

function fromCsv(text: string): LogRow[] {
  const headings = findHeadings(text, knownHeading, REQUIRED);
  const placeOf = inRow(headings.row, () => placesAmong(headings.written));
  const missing = REQUIRED.filter((column) => placeOf(column) < 0);
  if (missing.length > 0) throw new Error(`Row ${headings.row} names the columns, and lacks ${missing.join(', ')}.`);
  const rows = rowsOf(text, headings, MAX_ROWS);
  if (!rows) throw new Error(`The log has more than ${MAX_ROWS} rows.`);

  return rows.flatMap(({ number, cells, fault }) => {
    const cell: Cells = (column) => tidy(cells[placeOf(column)] ?? '');
    if (number < headings.row) {
      // A title is passed over. Sorting a whole sheet moves its headings down.
      if (!REQUIRED.every(cell) || !/\d{4}/.test(cell('time'))) return [];
      throw new Error(`Row ${number}: it is a deployment above the headings, which are in row ${headings.row}.`);
    }
    if (fault) throw new UnreadableFile(number, fault);
    if (cells.some((it, place) => it.trim() && place >= headings.written.length))
      throw new Error(`Row ${number}: it has more cells than there are columns.`);
    inRow(number, () => refuseUnreadRollback(headings.written, cells, placeOf));
    return { number, cell };
  });
}

export function logRows(bytes: Uint8Array): LogRow[] {
  try {
    const text = textOf(bytes);
    if (/^\s*\{/.test(text)) return fromJsonLines(text);
    return /^\s*\[\s*[{[\]]/.test(text) ? fromJsonArray(text) : fromCsv(text);
  } catch (error) {
    throw error instanceof UnreadableFile ? new Error(`Row ${error.row}: the file ${error.message}.`) : error;
  }
}
