// Prices as people write them, in the installation's currency.
import { minorDigitsOf } from '@tiffin/contracts';
import { quoted } from '@tiffin/spreadsheet';
import { Unreadable } from './faults.ts';

export interface Currency {
  readonly code: string;
  readonly digits: number;
  /** Its code, signs and words, in lower case and longest first. */
  readonly marks: readonly string[];
}

/** What people write that `Intl` does not give. */
const WORDS: Partial<Record<string, string[]>> = {
  CHF: ['fr'],
  CNY: ['元'],
  EUR: ['euro', 'euros'],
  INR: ['rs'],
  JPY: ['円', 'yen'],
  KRW: ['원', 'won'],
  USD: ['us$'],
};

const plain = (text: string): string => text.normalize('NFKC').toLowerCase();

export function currencyOf(code: string): Currency {
  const signs = (['symbol', 'narrowSymbol'] as const).flatMap((currencyDisplay) =>
    new Intl.NumberFormat('en', { style: 'currency', currency: code, currencyDisplay })
      .formatToParts(1)
      .flatMap(({ type, value }) => (type === 'currency' ? [value] : [])),
  );
  const marks = [code, ...signs, ...(WORDS[code] ?? [])]
    .map(plain)
    .flatMap((mark) => (/[a-z]$/.test(mark) ? [mark, `${mark}.`] : [mark]));
  return { code, digits: minorDigitsOf(code), marks: marks.sort((a, b) => b.length - a.length) };
}

function withoutMark(text: string, { marks }: Currency): string {
  const before = marks.find((mark) => text.startsWith(mark)) ?? '';
  const after = marks.find((mark) => text.endsWith(mark)) ?? '';
  return text.slice(before.length, text.length - after.length).trim();
}

/** 1234, or 1,234,567 with any one mark between the thousands, or India's 12,34,567. */
const WHOLE = String.raw`\d*|[1-9]\d{0,2}(?<thousands>[., '’])\d{3}(?:\k<thousands>\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}`;
const NUMBER = new RegExp(String.raw`^(?=.*\d)(?<whole>${WHOLE})(?:(?<point>[.,])(?<decimals>\d+|[-–]{1,2}))?$`);

/** Its mark could stand before the thousands or before three decimals. */
const EITHER_WAY = /^[1-9]\d{0,2}[.,]\d{3}$/;
/** Longer than any price, however it is written. */
const MAX_LENGTH = 40;

export function writePrice(amount: number, { digits }: Currency): string {
  return (amount / 10 ** digits).toFixed(digits);
}

/** Gives minor units. */
export function readPrice(cell: string, currency: Currency): number | Unreadable {
  const { code, digits } = currency;
  let text = cell.length > MAX_LENGTH ? '' : withoutMark(plain(cell), currency);
  if (EITHER_WAY.test(text)) {
    const asThousands = text.replace(/[.,]/, '');
    if (digits === 0) text = asThousands;
    else if (digits !== 3 || text.includes(',')) {
      const asDecimals = digits === 3 ? text.replace(',', '.') : `at most ${digits} decimals`;
      return new Unreadable(`${quoted(cell)} can be read in two ways: write ${asThousands}, or ${asDecimals}`);
    }
  }
  const { whole, thousands, point, decimals = '' } = NUMBER.exec(text)?.groups ?? {};
  if (whole === undefined || (point !== undefined && point === thousands)) {
    const example = digits === 0 ? '9000' : (12.5).toFixed(digits);
    return new Unreadable(`${quoted(cell)} is not an amount in ${code}, such as ${example}`);
  }
  const fraction = decimals.replace(/[-–0]+$/, '');
  if (fraction.length > digits) {
    return new Unreadable(`${quoted(cell)} has more decimals than ${code}, which has ${digits || 'none'}`);
  }
  return Number(whole.replaceAll(/\D/g, '') + fraction.padEnd(digits, '0'));
}
