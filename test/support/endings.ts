// What must hold everywhere once an order has been rejected or cancelled.
import { onCard } from './card-processor.ts';
import { sagasEnded } from './shop.ts';
import { operator, reads, sagaStyle } from './stack.ts';

export const NOTHING = { held: 0, charged: 0 };
export const VOIDED = { payment: 'VOIDED', ticket: 'CANCELED', available: 10 };
export const UNTOUCHED = { available: 10, reserved: 0, usesLeft: 3 };

/** Under choreography the kitchen undoes its step even if it has refused it. */
const BEFORE_ANY_TICKET = sagaStyle === 'choreography' ? 'REJECTED' : undefined;

/** `ticket` is the state that the ticket is left in, if there is one. */
export async function expectRejected(shop, { id }, reason, ticket = BEFORE_ANY_TICKET) {
  await reads(`/api/orders/${id}`, { state: 'REJECTED', stage: 'rejected', reason });
  await sagasEnded(id);
  expect(await shop.left()).toEqual(UNTOUCHED);
  expect((await shop.store.send('GET', `/api/tickets/${id}`)).body.state).toBe(ticket);
  expect(await onCard(id)).toEqual({ held: 0, charged: 0 });
}

export async function expectCanceled(shop, id, { payment, ticket, available, reason }) {
  await reads(`/api/orders/${id}`, { state: 'CANCELED', stage: 'canceled', reason });
  // An aborted create may end the order before its other undos are answered.
  await sagasEnded(id);
  expect((await operator.get(`/api/payments/${id}`)).state).toBe(payment);
  expect((await operator.get(`/api/tickets/${id}`)).state).toBe(ticket);
  expect(await shop.left()).toEqual({ available, reserved: 0, usesLeft: 3 });
  expect(await onCard(id)).toEqual(NOTHING);
  expect((await operator.get(`/api/consumers/${shop.customer.id}`)).points).toBe(0);
}
