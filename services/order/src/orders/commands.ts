import { orderCommands, orderEvents } from '@tiffin/contracts';
import { serve } from '@tiffin/kit';
import { couponKey, returnCoupon } from '../coupons/coupon-table.ts';
import { claimedStockKeys, consumeStock, returnStock } from '../stock/stock-table.ts';
import { factsOf } from './order-facts.ts';
import { loadOrder, updateOrder } from './order-table.ts';

export const commands = serve(orderCommands, {
  async ApproveOrder(tx, { orderId }) {
    const before = await loadOrder(tx, orderId);
    const order = { ...before, version: before.version + 1, state: 'APPROVED' } as const;
    await Promise.all([updateOrder(tx, order), consumeStock(tx, orderId)]);
    tx.publish(orderEvents.OrderApproved, factsOf(order));
  },
  async RejectOrder(tx, { orderId, failure: { reason } }) {
    const before = await loadOrder(tx, orderId);
    const order = { ...before, version: before.version + 1, state: 'REJECTED', reason } as const;
    await tx.lock(...(await claimedStockKeys(tx, orderId)), ...(order.coupon ? [couponKey(order.coupon.code)] : []));
    await Promise.all([
      updateOrder(tx, order),
      returnStock(tx, orderId, []),
      order.coupon && returnCoupon(tx, order.coupon.code),
    ]);
    tx.publish(orderEvents.OrderRejected, { ...factsOf(order), reason });
  },
});
