import { CsvError, parse } from 'csv-parse/sync';
import { FORMAT, type Headings } from './headings.ts';
import { UnreadableFile } from './text.ts';

const STRAY_QUOTE = 'has a double quote out of place. Put the whole cell in double quotes, and double those inside it';

export interface SheetRow {
  /** As a spreadsheet numbers it. */
  readonly number: number;
  readonly cells: readonly string[];
  /** Set if its cells cannot be trusted. It reads on from "The file". */
  readonly fault?: string;
}

interface CsvRecord {
  readonly record: string[];
  readonly raw: string;
}

function recordsOf(text: string, { delimiter, names }: Headings, lastRow: number): CsvRecord[] {
  // The parser is slow on each row that is not as wide as the first, which may be a title. So a row 0 sets the width.
  const padded = `${delimiter.repeat(names.length - 1)}\n${text.trimEnd()}`;
  try {
    return parse(padded, { ...FORMAT, delimiter, raw: true, from: 2, to: lastRow + 1 }) as unknown as CsvRecord[];
  } catch (error) {
    throw error instanceof CsvError ? new UnreadableFile(Number(error.records), STRAY_QUOTE) : error;
  }
}

/** A quote that is never closed takes in the rows up to the next quote. */
const hasOpenQuote = ({ record, raw }: CsvRecord): boolean =>
  record.some((cell) => /^"[^\r\n]*[\r\n]/.test(cell) && !raw.includes(`"${cell.replaceAll('"', '""')}"`));

/** The rows above and below the headings that are not empty. Undefined if there are more than `maxRows` of any kind. */
export function rowsOf(text: string, headings: Headings, maxRows: number): SheetRow[] | undefined {
  const records = recordsOf(text, headings, maxRows + 1);
  if (records.length > maxRows) return undefined;
  return records
    .map((it, index) => ({ number: index + 1, cells: it.record, fault: hasOpenQuote(it) ? STRAY_QUOTE : undefined }))
    .filter(({ number, cells }) => number !== headings.row && cells.some((cell) => cell.trim()));
}
