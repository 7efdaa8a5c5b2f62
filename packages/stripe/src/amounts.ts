/** These have no minor unit, yet Stripe counts them in hundredths that end in 00. See docs.stripe.com/currencies. */
const COUNTED_IN_HUNDREDTHS = new Set(['ISK', 'UGX']);
/** Stripe counts these in thousandths, as Tiffin does, but takes only amounts that end in 0. */
const THREE_DECIMALS = new Set(['BHD', 'JOD', 'KWD', 'OMR', 'TND']);
/** Eight digits, in Stripe's unit. */
const LARGEST_AMOUNT = 99_999_999;

const scale = (currency: string): number => (COUNTED_IN_HUNDREDTHS.has(currency.toUpperCase()) ? 100 : 1);

/** It never rounds: Stripe refuses an amount that is no multiple of `amountStep`. */
export function toStripeAmount(amount: number, currency: string): number {
  return amount * scale(currency);
}

export function fromStripeAmount(amount: number, currency: string): number {
  return Math.round(amount / scale(currency));
}

/** Stripe moves only multiples of this, in Tiffin's unit. */
export function amountStep(currency: string): number {
  return THREE_DECIMALS.has(currency.toUpperCase()) ? 10 : 1;
}

/** In Tiffin's unit, and a multiple of `amountStep`. */
export function largestTransfer(currency: string): number {
  const step = amountStep(currency);
  return Math.floor(LARGEST_AMOUNT / scale(currency) / step) * step;
}
