import { command, commands, event, events } from '@tiffin/kit';
import { z } from 'zod';
import { amount, basisPoints, byOrder, id, instant, orderId } from './values.ts';

export const orderState = z.enum([
  'APPROVAL_PENDING',
  'APPROVED',
  'REJECTED',
  'REVISION_PENDING',
  'CANCEL_PENDING',
  'CANCELED',
]);
export type OrderState = z.infer<typeof orderState>;

const failure = z.object({ step: z.string(), reason: z.string() });

export const orderCommands = commands('order', {
  ApproveOrder: command(z.object({ orderId }), byOrder),
  RejectOrder: command(z.object({ orderId, failure }), byOrder),
});

/** The order as it stands after the event. `version` grows by one with each of the order's events. */
const order = z.object({
  orderId,
  version: z.int(),
  state: orderState,
  storeId: id,
  consumerId: id,
  placedAt: instant,
  subtotal: amount,
  deliveryFee: amount,
  discount: amount,
  storeShareBp: basisPoints,
  total: amount,
});

export const orderEvents = events('order', {
  OrderPlaced: event(order, byOrder),
  OrderApproved: event(order, byOrder),
  OrderRejected: event(order.extend({ reason: z.string() }), byOrder),
  /** An operator has granted a refund. Payment sends it, and answers with `CardRefunded` or `CardRefundFailed`. */
  RefundApproved: event(order.extend({ refundId: z.guid(), amount }), byOrder),
});
