import { eventually } from './eventually.ts';
import { historyOf } from './riders.ts';
import { as, operator, reads, unique } from './stack.ts';

// Each of these places an order at the shop, takes it that far, and gives the order once it shows that stage.

export async function accepted(shop, changes, readyInMinutes = 10) {
  const { id } = await shop.approved(changes);
  await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes });
  await reads(`/api/payments/${id}`, { state: 'CAPTURED' });
  return reads(`/api/orders/${id}`, { stage: 'accepted' });
}

export async function cooking(shop, changes) {
  const { id } = await accepted(shop, changes);
  await shop.store.post(`/api/tickets/${id}/start`);
  return reads(`/api/orders/${id}`, { stage: 'cooking' });
}

export async function ready(shop, changes) {
  const { id } = await cooking(shop, changes);
  await shop.store.post(`/api/tickets/${id}/ready`);
  return reads(`/api/orders/${id}`, { stage: 'ready' });
}

async function hasCandidate(orderId) {
  const { items: free } = await operator.get('/api/riders?available=true&busy=false');
  const earlier = await historyOf(orderId);
  return free.some(({ id }) => earlier.every(([riderId]) => riderId !== id));
}

/** Riders are shared by all stores, so this brings a new one online whenever none is free to take the order. */
export async function riderOf(orderId) {
  const { riderId } = await eventually(async () => {
    // Read first, since the rider who takes the order is then no longer free.
    const canBeTaken = await hasCandidate(orderId);
    const delivery = await operator.get(`/api/deliveries/${orderId}`);
    if (delivery.state === 'WAITING' && !canBeTaken)
      await operator.put(`/api/riders/${unique('rider')}`, { available: true });
    expect(delivery.state).toBe('ASSIGNED');
    return delivery;
  });
  return as('rider', riderId);
}

export async function onTheWay(shop, changes) {
  const { id } = await ready(shop, changes);
  const rider = await riderOf(id);
  await rider.post(`/api/deliveries/${id}/pickup`);
  return { ...(await reads(`/api/orders/${id}`, { stage: 'on_the_way' })), rider };
}

export async function delivered(shop, changes) {
  const { id, rider } = await onTheWay(shop, changes);
  await rider.post(`/api/deliveries/${id}/complete`);
  return { ...(await reads(`/api/orders/${id}`, { stage: 'delivered' })), rider };
}

/** Takes an accepted ticket to READY. */
export async function cook(shop, id) {
  for (const step of ['start', 'ready']) await shop.store.post(`/api/tickets/${id}/${step}`);
}

/** Takes an approved order from accept to delivery, without waiting for payment, which may have lost its record. */
export async function acceptAndDeliver(shop, id) {
  await shop.store.post(`/api/tickets/${id}/accept`, { readyInMinutes: 10 });
  await cook(shop, id);
  const rider = await riderOf(id);
  for (const step of ['pickup', 'complete']) await eventually(() => rider.post(`/api/deliveries/${id}/${step}`));
}

export const refundIs = (orderId, refundId, state) =>
  reads(`/api/orders/${orderId}`, {
    refunds: expect.arrayContaining([expect.objectContaining({ id: refundId, state })]),
  });

/** Asks for a refund, grants it, waits until it has reached `state`, and gives its ID. */
export async function refund(shop, orderId, amount, fault, state = 'SUCCEEDED') {
  const { id } = await shop.customer.post(`/api/orders/${orderId}/refunds`, { reason: 'Cold', amount });
  await operator.post(`/api/orders/${orderId}/refunds/${id}/decision`, { approve: true, fault });
  await refundIs(orderId, id, state);
  return id;
}
