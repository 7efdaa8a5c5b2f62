import { orderEvents } from '@tiffin/contracts';
import { invalidField, newId, newSagaId, route, startSaga, type Tx } from '@tiffin/kit';
import { admitCheckout } from '../admission/admit-checkout.ts';
import { checkoutKey, requireRoomFor } from '../admission/undecided-orders.ts';
import { createOrderByEvents } from '../choreography/create-order-by-events.ts';
import { coupons, findCouponFor, storedCodeOf, useCoupon } from '../coupons/coupon-table.ts';
import { withOffer, type OfferSource } from '../menus/with-offer.ts';
import { factsOf } from '../orders/order-facts.ts';
import { insertOrder, loadOrder, type OrderRow } from '../orders/order-table.ts';
import { orderView, viewOf } from '../orders/order-view.ts';
import { newOrder } from '../orders/transitions.ts';
import { checkLines } from '../pricing/check-lines.ts';
import { minimumCharge } from '../pricing/minimums.ts';
import { refuseIfAny, requireTotal } from '../pricing/problems.ts';
import { createOrder } from '../sagas/create-order.ts';
import { styleOfNewOrders } from '../sagas/saga-style.ts';
import { availableOf, demandOn, limitedItems, reserveStock, stock } from '../stock/stock-table.ts';
import { checkoutSchema, consumerOf, type Checkout } from './checkout.ts';
import { quoteCheckout } from './quote-checkout.ts';

/** The saga's first step. Every refusal comes before the first write, so it costs the rest of its batch nothing. */
async function place(
  tx: Tx,
  orderId: string,
  consumerId: string,
  checkout: Checkout,
  offers: OfferSource,
): Promise<OrderRow> {
  const { storeId, couponCode, paymentMethod, saveCard } = checkout;
  const itemIds = checkout.lines.map((line) => line.itemId);
  const [offer, limited, code] = await Promise.all([
    offers.read(tx, storeId, itemIds),
    limitedItems(tx, storeId, checkout.lines),
    couponCode && storedCodeOf(tx, couponCode),
    requireRoomFor(tx, consumerId),
  ]);
  await tx.lock(...limited.map(stock.key), ...(code ? [coupons.key(code)] : []));
  const [available, stored] = await Promise.all([
    availableOf(tx, storeId, limited),
    code ? findCouponFor(tx, code, consumerId) : undefined,
  ]);

  const found = { offer, available, coupon: stored, minimumCharge: minimumCharge(tx), now: tx.now };
  const { quoted, fulfilment, postcodePrefix, coupon, problems, conflictsWithOffer } = quoteCheckout(checkout, found);
  const { lines, deliveryFee, points, total } = quoted;
  if (conflictsWithOffer) offers.confirm();
  checkLines(lines);
  refuseIfAny(problems);
  requireTotal(quoted, checkout.expectedTotal);
  if (!paymentMethod && total > 0) throw invalidField('paymentMethod', 'is required unless the total is 0');

  const sagaStyle = styleOfNewOrders(tx);
  const [saga, sagaId] = sagaStyle === 'choreography' ? [createOrderByEvents, orderId] : [createOrder, newSagaId()];
  const order = newOrder({ id: orderId, ...quoted, sagaId, consumerId, storeId, fulfilment, coupon, placedAt: tx.now });
  // Sent together, because other checkouts may be waiting for these keys.
  const [row] = await Promise.all([
    insertOrder(tx, order, checkout, sagaStyle),
    reserveStock(tx, orderId, demandOn(limited, storeId, lines)),
    coupon && useCoupon(tx, coupon.code),
  ]);
  tx.publish(orderEvents.OrderPlaced, factsOf(order));

  const pickup = fulfilment === 'pickup' || undefined;
  const ticket = {
    orderId,
    consumerId,
    storeId,
    lines,
    note: checkout.note ?? null,
    deliveryFee,
    pickup,
    postcodePrefix,
  };
  await startSaga(tx, saga, {
    id: sagaId,
    key: orderId,
    data: { revision: 0, ...ticket, points, total, paymentMethod, saveCard },
  });
  return row;
}

export const placeOrder = route({
  method: 'POST',
  path: '/api/orders',
  summary: 'Place an order. It is stored at once, and then approved or rejected.',
  roles: ['customer'],
  requiresIdempotencyKey: true,
  body: checkoutSchema.refine((it) => it.fulfilment === 'pickup' || it.address !== undefined, {
    path: ['address'],
    message: 'is required for a delivery',
  }),
  status: 202,
  response: orderView,
  async handle(request) {
    const { caller, body, db, transact, http } = request;
    const [freeId, consumerId] = [newId(), consumerOf(caller, body)];
    let placed: OrderRow | undefined;
    const orderId = await admitCheckout(request, () =>
      withOffer(request, (offers) =>
        transact(
          [freeId, checkoutKey(consumerId)],
          async (tx) => (placed = await place(tx, freeId, consumerId, body, offers)).id,
        ),
      ),
    );
    http.response.setHeader('location', `/api/orders/${orderId}`);
    // A repeat gives the ID of the first request's order, and shows it as it is now.
    return viewOf(placed?.id === orderId ? placed : await loadOrder(db, orderId), request);
  },
});
