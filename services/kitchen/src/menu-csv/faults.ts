import { Problem } from '@tiffin/kit';

const MAX_LISTED = 100;

/** `row` is as a spreadsheet numbers it, and `field` is a column or `file`. The message reads on from the field. */
export interface Fault {
  readonly row: number;
  readonly field: string;
  readonly message: string;
}

/** Why a cell cannot be read. It is returned and not thrown, since a file may have one in each of its rows. */
export class Unreadable {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

/** Lists the first fault of each cell, by row. */
export function refusal(faults: readonly Fault[]): Problem {
  const byCell = new Map(faults.toReversed().map((fault) => [`${fault.row} ${fault.field}`, fault]));
  const all = [...byCell.values()].reverse().sort((a, b) => a.row - b.row);
  const first = all.slice(0, 3).map(({ row, field, message }) => `Row ${row}: ${field} ${message}.`);
  const more = all.length > first.length ? [`There are ${all.length} faults in all.`] : [];
  return new Problem(422, 'invalid_csv', ['Nothing was saved.', ...first, ...more].join(' '), {
    errors: all.slice(0, MAX_LISTED),
  });
}

export const tooLarge = (why: string): Problem => new Problem(413, 'too_large', `Nothing was saved. ${why}`);
