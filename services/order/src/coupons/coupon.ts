import { id } from '@tiffin/contracts';
import { z } from 'zod';
import type { BasketProblem } from '../pricing/problems.ts';
import type { CouponTerms } from '../pricing/quote.ts';

export const standing = z.enum(['active', 'suspended']);

export interface Coupon extends CouponTerms {
  readonly standing: z.infer<typeof standing>;
  readonly uses: number;
  readonly used: number;
  readonly usesLeft: number;
  readonly usesPerConsumer: number | null;
  readonly expiresAt: Date | null;
  readonly minimumSubtotal: number;
}

/** A coupon, and how many of one customer's orders have it. One that was rejected or cancelled does not count. */
export type CouponInUse = Coupon & { readonly usedByConsumer: number };

/** A code as someone types or pastes it. */
export const typedCode = z.string().trim().pipe(id);

/** The way through upper case gives "ẞ", "ß" and "ss" one spelling. */
export const foldCode = (code: string): string =>
  code.normalize('NFKC').toLowerCase().toUpperCase().toLowerCase().normalize('NFKC');

export const termsOf = ({ code, amount, storeShareBp, minimumSubtotal, usesPerConsumer }: Coupon): CouponTerms => ({
  code,
  amount,
  storeShareBp,
  ...(minimumSubtotal > 0 && { minimumSubtotal }),
  ...(usesPerConsumer !== null && { usesPerConsumer }),
});

const field = 'couponCode';

export function belowCouponMinimum(coupon: CouponTerms | null, subtotal: number): BasketProblem[] {
  const minimum = coupon?.minimumSubtotal ?? 0;
  if (subtotal >= minimum) return [];
  return [
    { code: 'coupon_minimum', detail: `The coupon ${coupon?.code} needs food for ${minimum} or more.`, field, minimum },
  ];
}

export function whyNotUsable(
  typed: string,
  coupon: CouponInUse | undefined,
  subtotal: number,
  now: Date,
): BasketProblem[] {
  if (!coupon) return [{ code: 'unknown_coupon', detail: `There is no coupon ${typed}.`, field }];
  const { code, expiresAt, usesLeft, usedByConsumer, usesPerConsumer } = coupon;
  if (coupon.standing === 'suspended')
    return [{ code: 'coupon_suspended', detail: `The coupon ${code} cannot be used at present.`, field }];
  if (expiresAt && expiresAt <= now)
    return [{ code: 'coupon_expired', detail: `The coupon ${code} has expired.`, field }];
  if (usesLeft === 0) return [{ code: 'coupon_spent', detail: `The coupon ${code} has no uses left.`, field }];
  if (usesPerConsumer !== null && usedByConsumer >= usesPerConsumer)
    return [{ code: 'coupon_spent', detail: `You have used the coupon ${code} already.`, field }];
  return belowCouponMinimum(coupon, subtotal);
}
