// What keeps a basket from being ordered. A quote lists these, and a checkout or a revision is refused with the first.
import { amount, priceTotals, type PriceTotals } from '@tiffin/contracts';
import { Problem, namedObject } from '@tiffin/kit';
import { z } from 'zod';

const STATUSES = {
  store_closed: 409,
  unknown_item: 422,
  invalid_options: 422,
  sold_out: 409,
  outside_delivery_area: 422,
  pickup_unavailable: 422,
  below_minimum_order: 422,
  unknown_coupon: 422,
  coupon_expired: 422,
  coupon_suspended: 422,
  coupon_spent: 409,
  coupon_minimum: 422,
  below_minimum_charge: 422,
} as const;

export const basketProblem = namedObject('BasketProblem', {
  code: z.enum(Object.keys(STATUSES) as (keyof typeof STATUSES)[]),
  detail: z.string(),
  field: z.string().describe('The field of the request that it is about, such as `couponCode` or `lines.2`'),
  minimum: amount.optional().describe('The amount that is not reached'),
});
export type BasketProblem = z.infer<typeof basketProblem>;

export function refuseIfAny(problems: readonly BasketProblem[]): void {
  const [first] = problems;
  if (first) throw new Problem(STATUSES[first.code], first.code, first.detail, { data: { problems } });
}

/** The customer pays the total that they saw, or nothing. */
export function requireTotal(quoted: PriceTotals, expected: number | undefined): void {
  if (expected === undefined || expected === quoted.total) return;
  const detail = `The total is ${quoted.total}, not the expectedTotal of ${expected}.`;
  throw new Problem(409, 'total_changed', detail, { data: { amounts: priceTotals.parse(quoted) } });
}
