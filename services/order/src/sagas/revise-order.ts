import {
  kitchenCommands as kitchen,
  orderCommands as order,
  paymentCommands as payment,
  type Line,
} from '@tiffin/contracts';
import { saga } from '@tiffin/kit';

interface Revision {
  readonly orderId: string;
  readonly consumerId: string;
  readonly revision: number;
  readonly lines: Line[];
  readonly total: number;
}

/** The ticket is unlocked only after payment has adopted the new hold, so an accept always captures the new total. */
export const reviseOrder = saga<Revision>('revise-order', { version: 1 })
  .begin('lockOrder', { undo: order.AbandonRevision })
  .step('lockTicket', kitchen.LockTicket, { undo: kitchen.UnlockTicket })
  .pivot('authorizeCard', payment.AuthorizeCard, { abort: payment.AbortAuthorization })
  .retriable('voidOldHold', payment.AdoptAuthorization)
  .retriable('reviseTicket', kitchen.ReviseTicket)
  .retriable('confirmRevision', order.ConfirmRevision);
