import type { ReactNode } from 'react';
import { api, apiUrl, useOptional, type Coupon } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { percent } from '../../ui/format.ts';
import { dateTime, Empty, Loaded, money } from '../../ui/index.ts';
import { ChangeStanding } from '../directory/standing.tsx';
import { Facts } from '../facts.tsx';
import { CouponFields, couponIn } from './coupon-fields.tsx';
import { CouponState } from './coupon-state.tsx';

function Summary({ coupon }: { coupon: Coupon }): ReactNode {
  const { code } = coupon;
  const change = (standing: Coupon['standing']) => (): Promise<unknown> =>
    api.put(apiUrl('/api/coupons/{code}/standing', { code }), { standing });
  return (
    <div className="card stack">
      <Facts
        of={{
          Standing: <CouponState {...coupon} />,
          Discount: money(coupon.amount),
          Used: `${coupon.used.toLocaleString()} of ${coupon.uses.toLocaleString()}`,
          'For each customer': coupon.usesPerConsumer ?? 'Unlimited',
          'Minimum order': coupon.minimumSubtotal > 0 && money(coupon.minimumSubtotal),
          'Store’s share': percent(coupon.storeShareBp),
          Expires: coupon.expiresAt ? dateTime(coupon.expiresAt) : 'Never',
        }}
      />
      <div className="row">
        <Confirm
          label="Edit"
          question={`Edit ${code}`}
          submit="Save coupon"
          action={(field) => api.put(apiUrl('/api/coupons/{code}', { code }), couponIn(field, coupon))}
        >
          <p>Orders that have it keep their terms.</p>
          <CouponFields coupon={coupon} />
        </Confirm>
        {coupon.standing === 'active' ? (
          <ChangeStanding verb="Suspend" name={code} action={change('suspended')}>
            No new order can use it. Orders that have it keep their discount, and its counts stay.
          </ChangeStanding>
        ) : (
          <ChangeStanding verb="Resume" name={code} action={change('active')}>
            Customers can use it again, within its limits.
          </ChangeStanding>
        )}
      </div>
    </div>
  );
}

export function CouponPage({ code }: { code: string }): ReactNode {
  const coupon = useOptional(apiUrl('/api/coupons/{code}', { code }));
  return (
    <>
      <h1>Coupon {coupon.data?.code ?? code}</h1>
      <Loaded query={coupon}>
        {(found) => (found ? <Summary coupon={found} /> : <Empty>No coupon has this code.</Empty>)}
      </Loaded>
    </>
  );
}
