import {
  kitchenCommands as kitchen,
  orderCommands as order,
  paymentCommands as payment,
  type Canceler,
} from '@tiffin/contracts';
import { saga } from '@tiffin/kit';

/** The pivot has no abort, so it never times out: an accepted cancel outlasts any outage. */
export const cancelOrder = saga<{ orderId: string; by: Canceler }>('cancel-order', { version: 1 })
  .begin('lockOrder', { undo: order.AbandonCancel })
  .pivot('cancelTicket', kitchen.CancelTicket)
  .retriable('releasePayment', payment.ReleasePayment)
  .retriable('confirmCancel', order.ConfirmCancel);
