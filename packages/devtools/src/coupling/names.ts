// The services and changes that a cell names. All are in lower case, so that letter case makes no difference.
import { quoted } from '@tiffin/spreadsheet';
import type { Column } from './columns.ts';

/** What people and programs write for nothing. Two rows that have it share nothing. */
const NO_VALUE =
  /#?n[./]?a\.?|\\n|none|null|nil|nan|undefined|unknown|blank|empty|tb[acd]|0|not applicable|no[ _-]?(ticket|change|issue|pr|jira)?|(해당 ?)?없음/;
const NOTHING = new RegExp(`^([^\\p{L}\\p{N}]*|[<(]?(${NO_VALUE.source})[>)]?)$`, 'u');
/** Such as `N/A - config only`. */
const NOTHING_BECAUSE = new RegExp(`^(${NO_VALUE.source})(:| [-–—] | ?\\()`);

/** PAY-12, CHG0012, #12, !12 or shop#12, and not UTF-8. */
const TICKET = /^((?!(utf|sha|iso|rfc|aes|rsa|tls|http)-)[a-z]\w*-\d+|(chg|crq?|inc|req|ritm)\d+|[\w./-]*[#!]\d+)$/;

/** A link to a ticket, or a branch such as feature/PAY-12-login. */
const TICKET_IN_PATH =
  /^(?:https?:.*\/(?:browse|issues?)|feat(?:ure)?|(?:bug|hot)?fix|chore)\/([a-z]\w*-\d+)(?:[/?#_]|-[a-z]|$)/;

const MAX_LENGTH = 10_000;
const MISREADS: readonly [RegExp, string][] = [
  [/^\[?\s*\{|\[object object\]/, 'is an object. Write its ID alone'],
  [/^\d([.,]\d+)?e\+\d+$/, 'has been rounded by a spreadsheet. Make the column text, and enter it again'],
];

export const isNothing = (text: string): boolean => NOTHING.test(text.toLowerCase());

/** The entries of a list, whether it is typed, JSON or on several lines. */
export function entriesOf(cell: string, column: Column): string[] {
  if (cell.length > MAX_LENGTH) throw new Error(`the ${column} is longer than ${MAX_LENGTH} characters.`);
  const text = cell.toLowerCase();
  const [, misread] = MISREADS.find(([pattern]) => pattern.test(text)) ?? [];
  if (misread) throw new Error(`the ${column} ${quoted(cell)} ${misread}.`);
  const list = /^\[.*\]$/s.test(text) ? text.slice(1, -1).replaceAll(/["']/g, '') : text;
  return list
    .split(/[,;|\r\n]/)
    .map((entry) => entry.trim().replace(/\.$/, ''))
    .filter((entry) => !isNothing(entry));
}

export const wordsOf = (text: string): string[] =>
  text
    .split(/[\s&"*`()[\]]+/)
    .filter((word) => word !== 'and' && !isNothing(word))
    .flatMap((word) => {
      const parts = word.replace(/[:.]$/, '').split(/[/+]/);
      return parts.every((part) => TICKET.test(part)) ? parts : (TICKET_IN_PATH.exec(word)?.[1] ?? word);
    });

/** `shop #12` is not `till #12`, and `PR #12` is `#12`. */
const withRepository = (entry: string): string =>
  entry.replace(/^(pr|mr|issue|ticket) [#!]?(?=\d)/, '#').replace(/^([a-z][a-z./-]*) (#\d+)$/, '$1$2');

/** The tickets among a cell's entries. Failing that its IDs or names, if it holds nothing else, or its whole text. */
export function changesIn(entries: readonly string[]): string[] {
  const words = entries.map(withRepository).flatMap(wordsOf);
  const tickets = words.filter((word) => TICKET.test(word));
  if (tickets.length > 0) return tickets.map((it) => it.replace(/^[#!]/, ''));
  if (NOTHING_BECAUSE.test(entries[0] ?? '')) return [];
  if (words.every((word) => /\d/.test(word))) return words;
  return entries.some((entry) => entry.includes(' ')) ? [entries.join(', ')] : [...entries];
}
