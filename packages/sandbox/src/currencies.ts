import { ParameterError } from './api-error.ts';

// From docs.stripe.com/currencies, and kept apart from Tiffin's own tables so that it can show them wrong.
const ZERO_DECIMAL = 'bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf'.split(' ');
const THREE_DECIMAL = 'bhd jod kwd omr tnd'.split(' ');
const WHOLE_IN_HUNDREDTHS = ['isk', 'ugx'];

/** An amount as Stripe's messages write it, such as `$12.50`. */
export function written(amount: number, currency: string): string {
  const digits = ZERO_DECIMAL.includes(currency) ? 0 : THREE_DECIMAL.includes(currency) ? 3 : 2;
  const format = new Intl.NumberFormat('en-US', { style: 'currency', currency, minimumFractionDigits: digits });
  return format.format(amount / 10 ** digits);
}

export function checkDivisible(amount: number, currency: string, param = 'amount'): void {
  const step = WHOLE_IN_HUNDREDTHS.includes(currency) ? 100 : THREE_DECIMAL.includes(currency) ? 10 : 1;
  if (amount % step === 0) return;
  const message = `Amounts in ${currency.toUpperCase()} must be evenly divisible by ${step}.`;
  throw new ParameterError('parameter_invalid', param, message);
}
