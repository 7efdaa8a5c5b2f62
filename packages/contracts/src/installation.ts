import { setting } from '@tiffin/kit/declare';
import { z } from 'zod';

/** Every amount in every message is in this currency. Services that store amounts pin it. */
export const currency = setting(
  {
    /** @setting Amounts are whole numbers of its minor unit. A start on data that was made with another is refused. */
    TIFFIN_CURRENCY: z
      .string()
      .toUpperCase()
      .refine((code) => Intl.supportedValuesOf('currency').includes(code), 'expected an ISO 4217 code, such as KRW')
      .default('KRW'),
  },
  (values) => values.TIFFIN_CURRENCY,
);

const NO_MINOR_UNIT = 'BIF CLP DJF GNF ISK JPY KMF KRW MGA PYG RWF UGX VND VUV XAF XOF XPF'.split(' ');
const THOUSANDTHS = 'BHD JOD KWD OMR TND'.split(' ');

/** The decimals of a currency's amounts. `Intl` knows only how many people write, which for HUF or IDR is none. */
export const minorDigitsOf = (code: string): number =>
  NO_MINOR_UNIT.includes(code) ? 0 : THOUSANDTHS.includes(code) ? 3 : 2;

/** An amount for a document, such as `USD 12.50`. The code leaves no doubt about whose dollar is meant. */
export function moneyText(amount: number, code: string): string {
  const digits = minorDigitsOf(code);
  const options = {
    style: 'currency',
    currency: code,
    currencyDisplay: 'code',
    minimumFractionDigits: digits,
  } as const;
  return new Intl.NumberFormat('en', options).format(amount / 10 ** digits);
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const timeZone = setting(
  {
    /** @setting The zone of stores' hours, and where a day ends for payouts, statements and invoices. */
    TIFFIN_TIME_ZONE: z.string().refine(isTimeZone, 'expected a time zone, such as Asia/Seoul').default('Asia/Seoul'),
  },
  (values) => values.TIFFIN_TIME_ZONE,
);
