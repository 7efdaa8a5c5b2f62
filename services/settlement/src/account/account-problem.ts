import { z } from 'zod';

/** Where Stripe offers separate charges and transfers: docs.stripe.com/connect/separate-charges-and-transfers. */
const COUNTRIES = new Set(
  `AE AT AU BE BG BR CA CH CY CZ DE DK EE ES FI FR GB GR HR HU IE IT JP LI LT LU LV MT MX MY NL NO NZ PL PT RO SE SG SI
   SK US`.split(/\s+/),
);

export const accountProblem = z.object({
  reason: z.enum(['key', 'country', 'capability', 'currency']),
  detail: z.string(),
});
export type AccountProblem = z.infer<typeof accountProblem>;

interface StripeAccount {
  readonly country?: string;
  /** The state of its `transfers` capability. */
  readonly transfers?: string;
  /** Those that it keeps a balance in. Stripe converts a charge in any other, so nothing is there to transfer. */
  readonly currencies: readonly string[];
}

/** Why the platform's account cannot pay stores in `currency`, if it cannot. */
export function problemOf(
  { country, transfers = 'active', currencies }: StripeAccount,
  currency: string,
): AccountProblem | undefined {
  const cannot = `The Stripe account cannot transfer in ${currency} (TIFFIN_CURRENCY)`;
  if (country && !COUNTRIES.has(country)) {
    return { reason: 'country', detail: `${cannot}: Stripe offers no separate charges and transfers in ${country}.` };
  }
  if (transfers !== 'active') return { reason: 'capability', detail: `${cannot}: its transfers are ${transfers}.` };
  const settled = [...new Set(currencies.map((code) => code.toUpperCase()))];
  if (settled.length === 0 || settled.includes(currency)) return undefined;
  return { reason: 'currency', detail: `${cannot}: it settles in ${settled.join(', ')}.` };
}
