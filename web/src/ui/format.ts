import { config } from '../config.ts';

const NO_MINOR_UNIT = 'BIF CLP DJF GNF ISK JPY KMF KRW MGA PYG RWF UGX VND VUV XAF XOF XPF'.split(' ');
const THOUSANDTHS = 'BHD JOD KWD OMR TND'.split(' ');

/** As Tiffin counts amounts: see docs/money.md. `Intl` knows only how many digits people write, which for HUF or IDR is none. */
export function minorDigits(): number {
  const { currency } = config();
  return NO_MINOR_UNIT.includes(currency) ? 0 : THOUSANDTHS.includes(currency) ? 3 : 2;
}

const moneyFormat = (): Intl.NumberFormat =>
  new Intl.NumberFormat(undefined, {
    style: 'currency',
    currency: config().currency,
    maximumFractionDigits: minorDigits(),
  });

/** From minor units, as the API counts, to major units, as people type. */
export const toMajor = (minor: number): number => minor / 10 ** minorDigits();
export const toMinor = (major: string | number): number => Math.round(Number(major) * 10 ** minorDigits());

export const money = (minor: number): string => moneyFormat().format(toMajor(minor));

/** From basis points. */
export const percent = (bp: number): string =>
  (bp / 10_000).toLocaleString(undefined, { style: 'percent', maximumFractionDigits: 2 });

const inZone =
  (options: Intl.DateTimeFormatOptions) =>
  (instant: string | number | Date): string =>
    new Date(instant).toLocaleString(undefined, { ...options, timeZone: config().timeZone });

/** Times are in the installation's zone, wherever the browser is. */
export const dateTime = inZone({ dateStyle: 'medium', timeStyle: 'short' });
export const time = inZone({ timeStyle: 'short' });
export const exactTime = inZone({ timeStyle: 'medium' });

export const DAYS = {
  mon: 'Monday',
  tue: 'Tuesday',
  wed: 'Wednesday',
  thu: 'Thursday',
  fri: 'Friday',
  sat: 'Saturday',
  sun: 'Sunday',
};

/** `AWAITING_ACCEPTANCE` becomes `Awaiting acceptance`. */
export const words = (code: string): string =>
  code.charAt(0).toUpperCase() + code.slice(1).toLowerCase().replaceAll('_', ' ');

export const listOf = (names: string[]): string => new Intl.ListFormat('en').format(names);

/** An order's ID begins with its time, so its end tells orders apart. */
export const shortId = (id: string): string => id.slice(-6);
