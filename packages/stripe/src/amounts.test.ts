import { amountStep, fromStripeAmount, largestTransfer, toStripeAmount } from './amounts.ts';

test.each([
  ['KRW', 2500, 1, 99_999_999],
  ['USD', 2500, 1, 99_999_999],
  ['HUF', 2500, 1, 99_999_999],
  ['MGA', 2500, 1, 99_999_999],
  ['ISK', 250_000, 1, 999_999],
  ['ugx', 250_000, 1, 999_999],
  ['KWD', 2500, 10, 99_999_990],
])('2,500 in %s is %d at Stripe, which moves multiples of %d up to %d', (currency, atStripe, step, largest) => {
  expect(toStripeAmount(2500, currency)).toBe(atStripe);
  expect(fromStripeAmount(atStripe, currency)).toBe(2500);
  expect(amountStep(currency)).toBe(step);
  expect(largestTransfer(currency)).toBe(largest);
});
