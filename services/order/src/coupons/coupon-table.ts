import type { Queries, Tx } from '@tiffin/kit';

/** An order keeps the terms that the coupon had at checkout. */
export interface CouponTerms {
  readonly code: string;
  readonly amount: number;
  readonly storeShareBp: number;
}

export interface Coupon extends CouponTerms {
  readonly uses: number;
  readonly usesLeft: number;
}

/** Every change to a coupon holds this key. */
export const couponKey = (code: string): string => `coupon/${code}`;

export const findCoupon = (db: Queries, code: string): Promise<Coupon | undefined> =>
  db.first`select *, greatest(uses - used, 0) as uses_left from coupons where code = ${code}`;

export const saveCoupon = (tx: Tx, coupon: Omit<Coupon, 'usesLeft'>): Promise<Coupon> => tx.one`
  insert into coupons (code, amount, store_share_bp, uses)
  values (${coupon.code}, ${coupon.amount}, ${coupon.storeShareBp}, ${coupon.uses})
  on conflict (code) do update
  set amount = excluded.amount, store_share_bp = excluded.store_share_bp, uses = excluded.uses
  returning *, greatest(uses - used, 0) as uses_left`;

/** Takes one use, if one is left. */
export const useCoupon = (tx: Tx, code: string): Promise<CouponTerms | undefined> => tx.first`
  update coupons set used = used + 1 where code = ${code} and used < uses returning code, amount, store_share_bp`;

export const returnCoupon = (tx: Tx, code: string): Promise<void> =>
  tx.one`update coupons set used = used - 1 where code = ${code}`;
