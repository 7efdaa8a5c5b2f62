import { deliveryFeeFor, type Fulfilment } from '@tiffin/contracts';
import { termsOf, whyNotUsable, type CouponInUse } from '../coupons/coupon.ts';
import type { Offer } from '../menus/menu-copy.ts';
import { addUnits } from '../pricing/add-units.ts';
import { belowMinimumCharge, belowMinimumOrder } from '../pricing/minimums.ts';
import type { BasketProblem } from '../pricing/problems.ts';
import { quote, subtotalOf, type CouponTerms, type Quote } from '../pricing/quote.ts';
import { shortages, type Available } from '../stock/demand.ts';
import type { Checkout } from './checkout.ts';

/** What has been read for a checkout. */
interface Circumstances {
  readonly offer: Offer;
  readonly available: Available;
  readonly coupon: CouponInUse | undefined;
  readonly minimumCharge: number;
  readonly now: Date;
}

interface CheckoutQuote {
  readonly quoted: Quote;
  readonly fulfilment: Fulfilment;
  readonly postcodePrefix: string | undefined;
  readonly coupon: CouponTerms | null;
  readonly problems: BasketProblem[];
  /** Whether one of the problems comes from the store's menu or rules. */
  readonly conflictsWithOffer: boolean;
}

function notOffered(fulfilment: Fulfilment, postcode: string | undefined): BasketProblem {
  if (fulfilment === 'pickup')
    return { code: 'pickup_unavailable', detail: 'The store does not offer pickup.', field: 'fulfilment' };
  const detail = postcode
    ? 'The store does not deliver to this postcode.'
    : 'The store delivers only to some postcodes, so it needs yours.';
  return { code: 'outside_delivery_area', detail, field: 'postcode' };
}

/** Prices what can be priced, and lists what stands in the way. A coupon that has a problem takes nothing off. */
export function quoteCheckout(checkout: Checkout, { offer, available, now, ...found }: Circumstances): CheckoutQuote {
  const { fulfilment = 'delivery', postcode, couponCode, points = 0, tip = 0 } = checkout;
  const wanted = checkout.lines.map((it, index) => ({ field: `lines.${index}`, ...it, note: it.note || undefined }));
  const { lines, problems: ofLines } = addUnits([], wanted, offer);
  const subtotal = subtotalOf(lines);
  const way = deliveryFeeFor(offer, fulfilment, postcode);
  const ofOffer = [
    ...ofLines,
    ...(way ? [] : [notOffered(fulfilment, postcode)]),
    ...belowMinimumOrder(subtotal, offer.minimumOrder),
  ];

  const ofCoupon = couponCode ? whyNotUsable(couponCode, found.coupon, subtotal, now) : [];
  const coupon = found.coupon && ofCoupon.length === 0 ? termsOf(found.coupon) : null;
  const quoted = quote({ lines, deliveryFee: way?.deliveryFee ?? 0, coupon, points, tip });
  const problems = [
    ...ofOffer,
    ...ofCoupon,
    ...shortages(wanted, available, offer),
    ...belowMinimumCharge(quoted.total, found.minimumCharge),
  ];
  return {
    quoted,
    fulfilment,
    postcodePrefix: way?.postcodePrefix,
    coupon,
    problems,
    conflictsWithOffer: ofOffer.length > 0,
  };
}
