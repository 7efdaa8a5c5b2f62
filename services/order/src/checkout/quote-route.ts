import { isOpenAt, linesView, priceTotals, timeZone } from '@tiffin/contracts';
import { earliestNow, namedObject, route } from '@tiffin/kit';
import { z } from 'zod';
import { findCouponFor, storedCodeOf } from '../coupons/coupon-table.ts';
import { withOffer } from '../menus/with-offer.ts';
import { checkLines } from '../pricing/check-lines.ts';
import { minimumCharge } from '../pricing/minimums.ts';
import { basketProblem, type BasketProblem } from '../pricing/problems.ts';
import { taxesOf, taxesView } from '../pricing/taxes.ts';
import { availableOf } from '../stock/stock-table.ts';
import { checkoutSchema, consumerOf } from './checkout.ts';
import { quoteCheckout } from './quote-checkout.ts';

/** A checkout leaves this one to the kitchen, and its order is rejected. */
const CLOSED: BasketProblem = { code: 'store_closed', detail: 'The store is closed.', field: 'storeId' };

export const quoteRoute = route({
  method: 'POST',
  path: '/api/quotes',
  summary: 'Price a checkout, and list what would keep it from being ordered. It reserves nothing.',
  roles: ['customer'],
  body: checkoutSchema,
  response: namedObject('Quote', {
    lines: linesView,
    ...priceTotals.shape,
    taxes: taxesView,
    problems: z.array(basketProblem),
  }),
  async handle(request) {
    const { caller, body, db } = request;
    const { storeId, couponCode } = body;
    const [consumerId, itemIds] = [consumerOf(caller, body), body.lines.map((line) => line.itemId)];
    const code = couponCode && (await storedCodeOf(db, couponCode));
    const coupon = code ? await findCouponFor(db, code, consumerId) : undefined;
    const available = await availableOf(db, storeId, body.lines);
    const found = { coupon, available, minimumCharge: minimumCharge(request), now: earliestNow() };

    return withOffer(request, async (offers) => {
      const offer = await offers.read(db, storeId, itemIds);
      const { quoted, problems, conflictsWithOffer } = quoteCheckout(body, { ...found, offer });
      const isClosed = !isOpenAt(offer, found.now, timeZone(request));
      if (conflictsWithOffer || isClosed) offers.confirm();
      checkLines(quoted.lines);
      return { ...quoted, taxes: taxesOf(quoted), problems: isClosed ? [CLOSED, ...problems] : problems };
    });
  },
});
