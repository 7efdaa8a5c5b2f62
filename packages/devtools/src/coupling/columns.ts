import { plainHeading, quoted } from '@tiffin/spreadsheet';

/** Each column's headings. Where a log has several of them, the first here is read. */
const HEADINGS = {
  time: ['time', 'timestamp', 'datetime', 'deployedat', 'date'],
  service: ['service', 'services'],
  change: ['change', 'changes', 'changeid'],
  after: ['after', 'dependson', 'deployafter', 'deployedafter', 'requires', 'blockedby', 'dependency', 'dependencies'],
  rolledBack: ['rolledback', 'wasrolledback', 'isrolledback', 'rollback', 'rollbacks', 'reverted', 'backedout', '롤백'],
  /** Beside a time of day. */
  date: ['date', 'day'],
  /** It may say "rolled back". */
  status: ['status', 'deploystatus', 'deploymentstatus', 'result', 'outcome', 'state'],
};

export type Column = keyof typeof HEADINGS;

/** A row's cell, trimmed. Empty if the log lacks the column. */
export type Cells = (column: Column) => string;

export const REQUIRED: readonly Column[] = ['time', 'service', 'change'];

/** To pass over a heading like this would hide ties between services. */
const LOOKS_LIKE: readonly [Column, RegExp][] = [
  ['rolledBack', /(roll(ed)?back|revert|back(ed)?out|롤백)(?!plan|procedure|steps|strategy)/],
  ['after', /^after|(follow|ship|must|had).*after$|^depend|^prereq/],
];

const KNOWN = new Set(Object.values(HEADINGS).flat());

/** Without a hint at what to write in the column, such as `(Y/N)`. */
const nameOf = (heading: string): string => plainHeading(heading).replace(/(yn|yesno|truefalse)$/, '');

export const knownHeading = (heading: string): string | undefined =>
  KNOWN.has(nameOf(heading)) ? nameOf(heading) : undefined;

/** Gives the function that finds a column's place among these headings, or -1. */
export function placesAmong(headings: readonly string[]): (column: Column) => number {
  const names = headings.map(nameOf);
  const placeOf = (column: Column): number =>
    HEADINGS[column].map((name) => names.indexOf(name)).find((place) => place >= 0) ?? -1;
  const twice = names.find((name, place) => KNOWN.has(name) && names.indexOf(name) < place);
  if (twice) throw new Error(`the column ${twice} is there twice.`);
  for (const [column, pattern] of LOOKS_LIKE) {
    const unread = headings.find((heading) => pattern.test(plainHeading(heading)));
    if (unread && placeOf(column) < 0)
      throw new Error(`the column ${quoted(unread)} is not known. Name it ${column} if it means that, or remove it.`);
  }
  return placeOf;
}

export const ROLLBACK = /roll(ed)?[ _-]?back|revert(ed)?|backed out/i;
const ONLY_ROLLBACK = new RegExp(`^\\W*(${ROLLBACK.source})\\W*$`, 'i');

/** No list of headings is complete, so a column that is passed over must not say "rolled back". */
export function refuseUnreadRollback(
  headings: readonly string[],
  values: readonly unknown[],
  placeOf: (column: Column) => number,
): void {
  if (placeOf('rolledBack') >= 0) return;
  const read = [...REQUIRED, 'status' as const].map(placeOf);
  const place = values.findIndex(
    (it, index) => !read.includes(index) && typeof it === 'string' && ONLY_ROLLBACK.test(it),
  );
  if (place < 0) return;
  throw new Error(
    `the column ${quoted(headings[place] ?? '')} says ${quoted(String(values[place]))}. Name it status if it tells what became of the deployment, or remove it.`,
  );
}
