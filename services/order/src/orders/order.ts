import type { Line, OrderState } from '@tiffin/contracts';
import type { CouponTerms } from '../coupons/coupon-table.ts';
import type { Amounts } from './pricing.ts';

export interface Order extends Amounts {
  readonly id: string;
  readonly version: number;
  readonly state: OrderState;
  readonly reason: string | null;
  readonly consumerId: string;
  readonly storeId: string;
  readonly lines: Line[];
  readonly address: string | null;
  readonly note: string | null;
  readonly coupon: CouponTerms | null;
  readonly placedAt: Date;
}

export function stageOf({ state }: Order): 'placing' | 'sent_to_store' | 'rejected' {
  return state === 'APPROVAL_PENDING' ? 'placing' : state === 'REJECTED' ? 'rejected' : 'sent_to_store';
}
