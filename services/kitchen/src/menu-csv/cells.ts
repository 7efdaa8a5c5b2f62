// How each kind of value is written in a cell, and read from one that is not empty.
import { quoted } from '@tiffin/spreadsheet';
import { Unreadable } from './faults.ts';
import { readPrice, writePrice, type Currency } from './prices.ts';

export interface CellFormat<Value> {
  read(cell: string, currency: Currency): Value | Unreadable;
  write(value: Value, currency: Currency): string;
}

export const text: CellFormat<string> = { read: (cell) => cell, write: (value) => value };

export const money: CellFormat<number> = { read: readPrice, write: writePrice };

export const count: CellFormat<number> = {
  read: (cell) =>
    /^\d{1,9}([.,]00?)?$/.test(cell) ? parseInt(cell, 10) : new Unreadable(`${quoted(cell)} is not a whole number`),
  write: String,
};

/** The value is in basis points. */
export const percent: CellFormat<number> = {
  read(cell) {
    const [, whole, decimals = '', sign] = /^(\d{1,3})(?:[.,](\d\d?)0*)?\s?(%?)$/.exec(cell.normalize('NFKC')) ?? [];
    const bp = Number(`${whole}${decimals.padEnd(2, '0')}`);
    if (!(bp <= 10_000)) return new Unreadable(`${quoted(cell)} is not a rate from 0% to 100%, such as 7.25%`);
    // A spreadsheet keeps 10% as 0.1.
    if (!sign && bp > 0 && bp < 100) {
      return new Unreadable(`${quoted(cell)} can be read in two ways: write ${bp}%, or ${bp / 100}%`);
    }
    return bp;
  },
  write: (bp) => `${bp / 100}%`,
};

export const yesOrNo: CellFormat<boolean> = {
  read(cell) {
    if (/^(yes|y|true|1|x)$/i.test(cell)) return true;
    return /^(no|n|false|0)$/i.test(cell) ? false : new Unreadable(`${quoted(cell)} is neither yes nor no`);
  },
  write: (value) => (value ? 'yes' : 'no'),
};

const NONE = /^none$/i;
const LIST_ENTRY = /[ \t]*"((?:[^"]|"")*)"[ \t]*(?=[,;\n]|$)|[^,;\n]+/g;

/** Commas, semicolons or line breaks part the entries. One that has such a mark itself is in double quotes. */
export const list: CellFormat<string[]> = {
  read(cell) {
    if (NONE.test(cell)) return [];
    const entries = [...cell.matchAll(LIST_ENTRY)]
      .map(([entry, inQuotes]) => inQuotes?.replaceAll('""', '"') ?? entry.trim())
      .filter(Boolean);
    return entries.length > 0
      ? entries
      : new Unreadable(`${quoted(cell)} lists nothing: write none, or leave it empty`);
  },
  write: (entries) =>
    entries.map((it) => (NONE.test(it) || /[,;\r\n"]/.test(it) ? `"${it.replaceAll('"', '""')}"` : it)).join(', ') ||
    'none',
};

/** A spreadsheet would run the first as a formula. It would turn the second, such as 007 or 1/2, into a number or a date. */
const AT_RISK = /^'*(?:[=+\-@＝＋－＠]|0\d+$|\d{12,}$|\d+(?:[-/:e]\d+)+$)/i;

/** An apostrophe in front keeps such a cell as text. */
export const keptAsText = (cell: string): string => (AT_RISK.test(cell) ? `'${cell}` : cell);

export const asWritten = (cell: string): string => (cell.startsWith("'") && AT_RISK.test(cell) ? cell.slice(1) : cell);
