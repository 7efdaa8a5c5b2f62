import { sharedTable, type Job, type Queries, type Tx } from '@tiffin/kit';
import { foldCode, type Coupon, type CouponInUse } from './coupon.ts';

export const coupons = sharedTable('coupons', (code) => `coupon/${code}`);

/** The stored code that a typed one stands for. Version 0.1 told codes apart by case, so an exact match comes first. */
export async function storedCodeOf(db: Queries, typed: string): Promise<string | undefined> {
  const row = await db.first<{ code: string }>`
    select code from coupons where code = ${typed} or folded_code = ${foldCode(typed)}
    order by code <> ${typed}, code limit 1`;
  return row?.code;
}

export const findCoupon = (db: Queries, code: string): Promise<Coupon | undefined> =>
  db.first`select *, greatest(uses - used, 0) as uses_left from coupons where code = ${code}`;

export const couponsAfter = (
  db: Queries,
  code: string,
  limit: number,
  { standing, search = '' }: { standing?: Coupon['standing']; search?: string },
): Promise<Coupon[]> => db.all`
  select *, greatest(uses - used, 0) as uses_left from coupons
  where code > ${code} and standing = coalesce(${standing}, standing)
    and strpos(coalesce(folded_code, lower(code)), ${foldCode(search)}) > 0
  order by code limit ${limit}`;

/** `offset 0` makes it read the customer's orders, and not all those of a popular coupon. */
export const findCouponFor = (
  db: Queries,
  code: string,
  consumerId: string,
): Promise<CouponInUse | undefined> => db.first`
  select *, greatest(uses - used, 0) as uses_left,
         case when uses_per_consumer is null then 0 else (
           select count(*) from (select coupon, state from orders where consumer_id = ${consumerId} offset 0) as own
           where coupon ->> 'code' = code and state not in ('REJECTED', 'CANCELED')) end as used_by_consumer
  from coupons where code = ${code}`;

export const saveCoupon = (
  tx: Tx,
  coupon: Omit<Coupon, 'standing' | 'used' | 'usesLeft'>,
): Promise<void> => coupons.locked(tx, coupon.code).one`
  insert into coupons (code, folded_code, amount, store_share_bp, uses, uses_per_consumer, expires_at, minimum_subtotal)
  values (${coupon.code}, ${foldCode(coupon.code)}, ${coupon.amount}, ${coupon.storeShareBp}, ${coupon.uses},
          ${coupon.usesPerConsumer}, ${coupon.expiresAt}, ${coupon.minimumSubtotal})
  on conflict (code) do update
  set amount = excluded.amount, store_share_bp = excluded.store_share_bp, uses = excluded.uses,
      uses_per_consumer = excluded.uses_per_consumer, expires_at = excluded.expires_at,
      minimum_subtotal = excluded.minimum_subtotal`;

export const saveStanding = (tx: Tx, code: string, standing: Coupon['standing']): Promise<void> =>
  coupons.locked(tx, code).one`update coupons set standing = ${standing} where code = ${code}`;

/** Takes one use. Throws if none is left. */
export const useCoupon = (tx: Tx, code: string): Promise<void> =>
  coupons.locked(tx, code).one`update coupons set used = used + 1 where code = ${code} and used < uses`;

export const returnCoupon = (tx: Tx, code: string): Promise<void> =>
  coupons.locked(tx, code).one`update coupons set used = used - 1 where code = ${code}`;

/** For the coupons that version 0.1 stored, also while it runs beside this one. */
export const foldStoredCodes: Job = {
  name: 'fold-coupon-codes',
  everyMs: 60_000,
  async run({ db }) {
    const rows = await db.all<{ code: string }>`select code from coupons where folded_code is null limit 100`;
    const codes = rows.map(({ code }) => code);
    if (codes.length === 0) return false;
    await db.transact(
      codes.map(coupons.key),
      (tx) => coupons.locked(tx, ...codes).run`
        update coupons set folded_code = folded
        from unnest(${codes}::text[], ${codes.map(foldCode)}::text[]) as given (code, folded)
        where coupons.code = given.code`,
    );
    return true;
  },
};
