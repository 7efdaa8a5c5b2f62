import { ParameterError } from './api-error.ts';

// From docs.stripe.com/currencies, and kept apart from Tiffin's own tables so that it can show them wrong.
const ZERO_DECIMAL = 'bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf'.split(' ');
const THREE_DECIMAL = 'bhd jod kwd omr tnd'.split(' ');
const WHOLE_IN_HUNDREDTHS = ['isk', 'ugx'];

/** Stripe lists a least charge only for the currencies that it settles in. It converts the others at the day's rate. */
const LEAST_CHARGES = new Map([
  ...'ars aud brl cad chf cop eur idr ils inr jpy krw nzd php rub sgd usd zar'
    .split(' ')
    .map((it) => [it, 50] as const),
  ...Object.entries({ aed: 200, czk: 1500, dkk: 250, gbp: 30, hkd: 400, huf: 17_500, mxn: 1000 }),
  ...Object.entries({ myr: 200, nok: 300, pln: 200, ron: 200, sek: 300, thb: 1000 }),
]);

/** An amount as Stripe's messages write it, such as `$12.50`. */
export function formatAmount(amount: number, currency: string): string {
  const digits = ZERO_DECIMAL.includes(currency) ? 0 : THREE_DECIMAL.includes(currency) ? 3 : 2;
  const format = new Intl.NumberFormat('en-US', { style: 'currency', currency, minimumFractionDigits: digits });
  return format.format(amount / 10 ** digits);
}

export function checkLeastCharge(amount: number, currency: string): void {
  const least = LEAST_CHARGES.get(currency) ?? 1;
  if (amount >= least) return;
  throw new ParameterError('amount_too_small', 'amount', `Amount must be at least ${formatAmount(least, currency)}.`);
}

/** What every amount in a currency is a multiple of. */
export function stepOf(currency: string): number {
  return WHOLE_IN_HUNDREDTHS.includes(currency) ? 100 : THREE_DECIMAL.includes(currency) ? 10 : 1;
}

export function checkDivisible(amount: number, currency: string, param = 'amount'): void {
  const step = stepOf(currency);
  if (amount % step === 0) return;
  const message = `Amounts in ${currency.toUpperCase()} must be evenly divisible by ${step}.`;
  throw new ParameterError('parameter_invalid', param, message);
}
