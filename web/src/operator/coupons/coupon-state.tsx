import type { ReactNode } from 'react';
import type { Coupon } from '../../api/index.ts';
import { Badge } from '../../ui/index.ts';
import { StandingBadge } from '../directory/standing.tsx';

/** Its standing, and whatever else keeps it from being used. */
export function CouponState({ standing, expiresAt, usesLeft }: Coupon): ReactNode {
  return (
    <>
      <StandingBadge standing={standing} />{' '}
      {expiresAt && new Date(expiresAt) <= new Date() && <Badge state="expired" tone="warn" />}{' '}
      {usesLeft === 0 && <Badge state="used_up" tone="warn" />}
    </>
  );
}
