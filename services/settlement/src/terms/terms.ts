import { z } from 'zod';
import { invalidField } from '@tiffin/kit';

export const payoutMethod = z.enum(['stripe', 'bank']);
export type PayoutMethod = z.infer<typeof payoutMethod>;

/** Where a payee's money goes. */
export interface PayoutTerms {
  /** Null while it is left to the payee's onboarding at Stripe. */
  readonly payoutAccount: string | null;
  readonly payoutMethod: PayoutMethod;
}

export interface Terms extends PayoutTerms {
  readonly commissionBp: number;
  readonly businessNumber: string | null;
  readonly minRiderPay: number;
}

/** The rates that price one order's sale, in basis points. */
export interface Rates {
  readonly commissionBp: number;
  readonly vatBp: number;
}

export const payoutTermsBody = z.object({
  payoutAccount: z
    .string()
    .trim()
    .regex(/^.{1,205}$/, 'expected 1 to 205 characters on one line')
    .nullish()
    .describe(
      "By `stripe`, a connected account's ID, or null to leave it to the payee's onboarding. By `bank`, the account as " +
        "your bank's file needs it. Default: as before, and at first null.",
    ),
  payoutMethod: payoutMethod.nullish().describe('Default: as before, and at first `stripe`'),
});
export type PayoutTermsBody = z.infer<typeof payoutTermsBody>;

/** The terms that a PUT leaves. */
export function payoutTermsFrom(body: PayoutTermsBody, last?: PayoutTerms): PayoutTerms {
  const method = body.payoutMethod ?? last?.payoutMethod ?? 'stripe';
  // An account means nothing to the other method.
  const { payoutAccount = method === last?.payoutMethod ? last.payoutAccount : null } = body;
  if (payoutAccount === null) {
    if (method === 'bank') throw invalidField('payoutAccount', 'is required for payouts by bank');
    return { payoutAccount, payoutMethod: method };
  }
  if (method === 'stripe' && !/^acct_[\w-]+$/.test(payoutAccount)) {
    throw invalidField(
      'payoutAccount',
      'must be a Stripe account ID, such as acct_1Nv0FG, unless payoutMethod is bank',
    );
  }
  // The bank's file would have it with a mark in front, which keeps a spreadsheet from running it.
  if (/^[=+@-]/.test(payoutAccount)) throw invalidField('payoutAccount', 'must not begin with =, +, - or @');
  return { payoutAccount, payoutMethod: method };
}

export const stripeAccountOf = (terms: PayoutTerms | undefined): string | null =>
  terms?.payoutMethod === 'stripe' ? terms.payoutAccount : null;
