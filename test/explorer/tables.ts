// The services' tables, in memory, for one order. Versions are not kept, or no two states would be equal.
import { NO_RULES } from '@tiffin/contracts';
import { replaceTable } from './in-memory.ts';

const store = { ...NO_RULES, open: true, standing: 'active', deliveryFee: 300, pickup: true };
export const menuAt = (price) => ({ items: [{ id: 'rice', name: 'Rice', price }] });
export const unitsOf = (lines) => lines.reduce((all, { quantity }) => all + quantity, 0);
export const unitsRemovedFrom = ({ removals }) => unitsOf(removals.flatMap(({ lines }) => lines));

const find = (name) => async (tx) => tx.state[name] ?? undefined;
const load = (name) => async (tx) => tx.state[name] ?? Promise.reject(new Error(`There is no ${name}`));
const save = (name) => async (tx, row) => (tx.state[name] = { ...tx.state[name], ...row, version: 0 });

// Order

await replaceTable('order/src/orders/order-table.ts', {
  findOrder: find('order'),
  loadOrder: load('order'),
  insertOrder: (tx, order) => save('order')(tx, { ...order, remarks: {} }),
  async saveLineNotes() {},
  async dropRemark() {},
  updateOrder(tx, order) {
    // For the invariants: news of a removal may still come after the cancel.
    if (order.state === 'CANCELED') tx.state.removedBeforeCancel ??= unitsRemovedFrom(order);
    return save('order')(tx, order);
  },
});
await replaceTable('order/src/admission/undecided-orders.ts', { async requireRoomFor() {} });
await replaceTable('order/src/challenges/challenge-table.ts', { openChallengesOf: async () => [] });
await replaceTable('order/src/menus/menu-copy.ts', {
  copiedOffer: async ({ state }) => ({ ...store, ...menuAt(state.price) }),
  copyMenu: async ({ state }, { items }) => (state.price = items[0].price),
});

export const couponTable = await replaceTable('order/src/coupons/coupon-table.ts', {
  storedCodeOf: async (_, code) => code,
  async findCouponFor({ state }, code) {
    const limits = { usesPerConsumer: 1, expiresAt: null, minimumSubtotal: 0 };
    const uses = { usesLeft: 1 - state.couponUses, usedByConsumer: state.couponUses };
    return { code, amount: 500, storeShareBp: 0, ...limits, ...uses };
  },
  useCoupon: async ({ state }) => state.couponUses++,
  returnCoupon: async ({ state }) => state.couponUses--,
});

export const stockTable = await replaceTable('order/src/stock/stock-table.ts', {
  limitedItems: async (_, storeId) => [{ storeId, itemId: 'rice' }],
  claimedItems: async ({ state }) => [{ storeId: state.order.storeId, itemId: 'rice' }],
  availableOf: async ({ state }) => new Map([['rice', state.available]]),
  async reserveStock({ state }, _, demand) {
    state.available -= unitsOf(demand.items);
    state.reserved += unitsOf(demand.items);
  },
  consumeStock: async ({ state }) => (state.reserved = 0),
  async returnStock({ state }, _, __, what) {
    state.available += what === 'reserved' ? state.reserved : unitsOf(what);
    state.reserved = 0;
  },
});

// Consumer

await replaceTable('consumer/src/consumers/consumer-table.ts', {
  async findConsumer({ move, state }, id) {
    return { id, name: 'Test', canOrder: move.choose('allowed', 'barred') === 'allowed', points: state.balance };
  },
  addToBalance: async ({ state }, _, points) => (state.balance += points),
});
await replaceTable('consumer/src/points/points-table.ts', {
  findOrderPoints: find('forOrder'),
  saveOrderPoints: async ({ state }, _, points) => (state.forOrder = points),
});

// Kitchen

await replaceTable('kitchen/src/stores/store-table.ts', {
  findStore: async ({ move }) => ({ ...store, open: move.choose('open', 'closed') === 'open' }),
  async countMissedTicket() {},
  async forgetMissedTickets() {},
});
await replaceTable('kitchen/src/menus/menu-table.ts', {
  async findItems({ move, state }) {
    const isRevision = Boolean(state.ticket?.acceptBy);
    return isRevision && move.choose('on the menu', 'gone') === 'gone' ? { items: [] } : menuAt(state.price);
  },
});
await replaceTable('kitchen/src/tickets/ticket-table.ts', {
  findTicket: find('ticket'),
  loadTicket: load('ticket'),
  insertTicket: async ({ state }, ticket) => (state.ticket ??= ticket),
  updateTicket: save('ticket'),
  async saveLineNotes() {},
});

// Payment

await replaceTable('payment/src/payments/payment-table.ts', {
  findPayment: find('payment'),
  savePayment: async ({ state }, payment) => (state.payment = { ...payment, version: 1 }),
});
await replaceTable('payment/src/choreography/checkout-table.ts', {
  addToCheckout: async ({ state }, _, news) => Object.assign(state.heard, news),
  deleteCheckout: async ({ state }) => (state.heard = {}),
});

// Delivery

await replaceTable('delivery/src/deliveries/delivery-table.ts', {
  findDelivery: find('delivery'),
  loadDelivery: load('delivery'),
  saveDelivery: save('delivery'),
});
await replaceTable('delivery/src/assignments/assignment-table.ts', {
  async beginAssignment() {},
  async endAssignment() {},
});
await replaceTable('delivery/src/riders/rider-table.ts', {
  findRider: async (_, id) => ({ id, available: true, orderId: null }),
  async noteAssignment() {},
});
