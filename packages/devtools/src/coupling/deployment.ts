import { quoted } from '@tiffin/spreadsheet';
import { ROLLBACK, type Cells } from './columns.ts';
import { changesIn, entriesOf, isNothing } from './names.ts';
import type { Time } from './times.ts';

export interface Deployment extends Time {
  readonly row: number;
  readonly service: string;
  /** None if the log does not say. */
  readonly changes: readonly string[];
  /** The services or changes that it had to follow. */
  readonly after: readonly string[];
  readonly rolledBack: boolean;
}

/** A log may have the date in one column and the time of day in another. */
export function timeOf(cell: Cells): string {
  const time = cell('time');
  const hasYear = /\d{4}/.test(time.replace(/[+-]\d{4}\b/, ''));
  return hasYear ? time : `${cell('date')} ${time}`.trim();
}

function saysRolledBack(status: string): boolean {
  const [said] = ROLLBACK.exec(status) ?? [];
  if (said === undefined || said === status) return said !== undefined;
  throw new Error(`cannot tell whether the status ${quoted(status)} is a rollback. Add the column rolledBack.`);
}

const ONE_OR_SEVERAL: readonly [RegExp, string][] = [
  [/^\d{1,3}(,\d{3})+$/, 'Leave out the commas, or put a space after each'],
  // One that begins with a year is one.
  [/^(?!20\d\d\/)([a-z]\w*-|#)?\d+(\/\d+)+$/i, 'Write one without a slash, and several in full with spaces between'],
];

function changesOf(cell: string): string[] {
  const entries = entriesOf(cell, 'change');
  const [, advice] = ONE_OR_SEVERAL.find(([pattern]) => pattern.test(cell)) ?? [];
  if (advice) throw new Error(`the change ${quoted(cell)} may be one number or several. ${advice}.`);
  return changesIn(entries);
}

function wasRolledBack(cell: Cells): boolean {
  const flag = cell('rolledBack').toLowerCase();
  if (['true', 't', 'yes', 'y', '1', 'x', '✓', '✔'].includes(flag)) return true;
  if (['false', 'f', 'no', 'n', '0'].includes(flag)) return false;
  if (isNothing(flag) && !/\p{S}/u.test(flag)) return saysRolledBack(cell('status'));
  throw new Error(`cannot read the rolledBack ${quoted(flag)}. Write true or false.`);
}

/** One for each service that the row names. */
export function readDeployments(row: number, cell: Cells, time: Time): Deployment[] {
  const services = entriesOf(cell('service'), 'service');
  if (services.length === 0) throw new Error('it has no service.');
  const changes = changesOf(cell('change'));
  const after = entriesOf(cell('after'), 'after');
  const rolledBack = wasRolledBack(cell);
  return services.map((service) => ({ row, ...time, service, changes, after, rolledBack }));
}
