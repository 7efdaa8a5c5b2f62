import type { ReactNode } from 'react';
import type { Body, Coupon } from '../../api/index.ts';
import { config } from '../../config.ts';
import { Field, MoneyField, toMajor, toMinor } from '../../ui/index.ts';
import { fromLocalTime, toLocalTime } from './local-time.ts';

const typedExpiry = (coupon?: Coupon): string => (coupon?.expiresAt ? toLocalTime(coupon.expiresAt) : '');

export function couponIn(field: (name: string) => string, before?: Coupon): Body<'/api/coupons/{code}', 'put'> {
  const expiry = field('expiresAt');
  return {
    amount: toMinor(field('amount')),
    uses: Number(field('uses')),
    usesPerConsumer: field('usesPerConsumer') ? Number(field('usesPerConsumer')) : null,
    minimumSubtotal: toMinor(field('minimumSubtotal')),
    storeShareBp: Math.round(Number(field('storeShareBp')) * 100),
    // The field has no seconds, so a time that was not edited is not sent.
    ...(expiry !== typedExpiry(before) && { expiresAt: expiry ? fromLocalTime(expiry) : null }),
  };
}

export function CouponFields({ coupon }: { coupon?: Coupon }): ReactNode {
  return (
    <>
      <MoneyField label="Discount" name="amount" defaultValue={coupon && toMajor(coupon.amount)} required />
      <Field
        label="Uses in all"
        name="uses"
        type="number"
        min={0}
        hint={coupon && `This includes the ${coupon.used.toLocaleString()} made so far.`}
        defaultValue={coupon?.uses}
        required
      />
      <Field
        label="Uses for each customer"
        name="usesPerConsumer"
        type="number"
        min={1}
        hint="Empty is unlimited."
        defaultValue={coupon ? (coupon.usesPerConsumer ?? '') : 1}
      />
      <MoneyField
        label="Minimum order"
        name="minimumSubtotal"
        hint="Of food, before any discount."
        defaultValue={toMajor(coupon?.minimumSubtotal ?? 0)}
        required
      />
      <Field
        label="Store’s share, in percent"
        name="storeShareBp"
        type="number"
        inputMode="decimal"
        min={0}
        max={100}
        step={0.01}
        hint="The platform funds the rest."
        defaultValue={(coupon?.storeShareBp ?? 0) / 100}
        required
      />
      <Field
        label="Expires (optional)"
        name="expiresAt"
        type="datetime-local"
        min="2000-01-01T00:00"
        max="9999-12-31T00:00"
        hint={`In the time zone ${config().timeZone}.`}
        defaultValue={typedExpiry(coupon)}
      />
    </>
  );
}
