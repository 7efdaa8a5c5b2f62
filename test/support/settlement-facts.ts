import { randomUUID } from 'node:crypto';

/** A delivered order of 20,000 with a fee of 3,000. At 7.8% its net is 18,284. */
export function orderFacts(changes = {}) {
  const now = new Date(Date.now() - 1).toISOString();
  return {
    orderId: randomUUID(),
    version: 3,
    state: 'APPROVED',
    reason: null,
    storeId: 'a',
    consumerId: 'c',
    placedAt: now,
    subtotal: 20_000,
    deliveryFee: 3000,
    discount: 0,
    storeShareBp: 0,
    points: 0,
    total: 23_000,
    pointsSpent: 0,
    pointsEarned: 0,
    deliveredAt: now,
    wasted: false,
    refunds: [],
    ...changes,
  };
}

export const NET = 18_284;

export const refundOf = (amount, state, fault = 'store') => ({ id: randomUUID(), amount, state, fault });

export const withRefunds = (order, ...refunds) => ({ ...order, version: order.version + 1, refunds });
