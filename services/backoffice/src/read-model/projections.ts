import {
  allDeliveries,
  allOrders,
  allPayments,
  allPayouts,
  allSettlements,
  allStores,
  allTickets,
} from '@tiffin/contracts';
import { copy, copyTable, type FactsOf } from '@tiffin/kit';

const ofOrders = { table: 'orders', id: 'order_id' };

export const copyOrder = copyTable<FactsOf<typeof allOrders>>({
  ...ofOrders,
  version: 'order_version',
  rowOf: (order) => ({
    order_id: order.orderId,
    order_version: order.version,
    store_id: order.storeId,
    consumer_id: order.consumerId,
    placed_at: order.placedAt,
    total: order.total,
    state: order.state,
    reason: order.reason,
    refund_requested: order.refunds.some(({ state }) => state === 'REQUESTED'),
  }),
});

const stateIn = (column: string): ReturnType<typeof copyTable<{ orderId: string; version: number; state: string }>> =>
  copyTable({
    ...ofOrders,
    version: `${column}_version`,
    rowOf: ({ orderId, version, state }) => ({
      order_id: orderId,
      [`${column}_version`]: version,
      [column]: version > 0 ? state : null,
    }),
  });

export const copyPayment = stateIn('payment');
export const copyTicket = stateIn('cooking');
export const copyDelivery = stateIn('delivery');

export const copySettlement = copyTable<FactsOf<typeof allSettlements>>({
  ...ofOrders,
  version: 'settlement_version',
  rowOf: (settlement) => ({
    order_id: settlement.orderId,
    settlement_version: settlement.version,
    settlement: settlement.state,
    hold_reason: settlement.holdReason,
    later_holds: settlement.holds?.slice(1) ?? [],
    held_amount: settlement.heldAmount,
  }),
});

export const copyStore = copyTable<FactsOf<typeof allStores>>({
  table: 'stores',
  id: 'id',
  version: 'version',
  rowOf: ({ storeId, version, name, open }) => ({ id: storeId, version, name, open }),
});

export const copyPayout = copyTable<FactsOf<typeof allPayouts>>({
  table: 'payouts',
  id: 'id',
  version: 'version',
  rowOf: ({ payoutId, version, storeId, at, state, amount, reversed }) => ({
    id: payoutId,
    version,
    store_id: storeId,
    made_at: at,
    paid: state === 'PAID' || state === 'REVERSED' ? amount - reversed : 0,
  }),
});

export const copies = [
  copy(allStores, copyStore),
  copy(allOrders, copyOrder),
  copy(allPayments, copyPayment),
  copy(allTickets, copyTicket),
  copy(allDeliveries, copyDelivery),
  copy(allSettlements, copySettlement),
  copy(allPayouts, copyPayout),
];
