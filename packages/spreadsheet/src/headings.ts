import { parse, type Options } from 'csv-parse/sync';
import { UnreadableFile } from './text.ts';

/** The headings are among this many rows and characters at the top. */
const TOP = { rows: 20, length: 20_000 };
const DELIMITERS = [',', ';', '\t', '|'];

// Relaxed quotes let a 12" pizza through.
export const FORMAT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
};

export interface Headings {
  readonly delimiter: string;
  /** As a spreadsheet numbers it. */
  readonly row: number;
  readonly written: readonly string[];
  /** The column that each one names, if it is known. */
  readonly names: readonly (string | undefined)[];
}

/** `soldOut`, `Sold out?` and `SOLD_OUT` are one heading. A currency's sign stays, since `Price ($)` is not `Price (€)`. */
export const plainHeading = (heading: string): string =>
  heading
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}\p{Sc}]/gu, '');

/** The row, and the delimiter, with which `columnOf` knows the most columns. `required` is for the error if it knows none. */
export function findHeadings(
  text: string,
  columnOf: (heading: string) => string | undefined,
  required: readonly string[],
): Headings {
  const top = text.slice(0, TOP.length);
  const known = ({ names }: Headings): number => new Set(names.filter(Boolean)).size;
  const [best] = DELIMITERS.flatMap((delimiter) =>
    parse(top, { ...FORMAT, delimiter, to: TOP.rows, skip_records_with_error: true }).map(
      (written, index): Headings => ({ delimiter, row: index + 1, written, names: written.map(columnOf) }),
    ),
  ).sort((a, b) => known(b) - known(a) || a.row - b.row);
  if (best && known(best) > 0) return best;
  const headings = new Intl.ListFormat('en-GB').format(required);
  throw new UnreadableFile(1, `needs a row with the headings ${headings}, among its first ${TOP.rows}`);
}
