import {
  consumerCommands as consumer,
  kitchenCommands as kitchen,
  orderCommands as order,
  paymentCommands as payment,
  type Line,
} from '@tiffin/contracts';
import { saga } from '@tiffin/kit';

export interface NewOrder {
  readonly orderId: string;
  readonly consumerId: string;
  readonly storeId: string;
  readonly lines: Line[];
  readonly note: string | null;
  readonly deliveryFee: number;
  readonly pickup?: true;
  readonly postcodePrefix?: string;
  readonly points: number;
  readonly total: number;
  readonly paymentMethod?: string;
  readonly saveCard?: boolean;
  readonly revision: number;
}

/** ConfirmTicket is declared first, so it reaches the kitchen before the commands of a cancel that waited for the approval. */
export const createOrder = saga<NewOrder>('create-order', { version: 2 })
  .begin('createOrder', { undo: order.RejectOrder })
  .step('verifyConsumer', consumer.VerifyConsumer, { undo: consumer.ReturnPoints })
  .alongside('createTicket', kitchen.CreateTicket, { undo: kitchen.RejectTicket })
  .pivot('authorizeCard', payment.AuthorizeCard, { abort: payment.AbortAuthorization })
  .retriable('confirmTicket', kitchen.ConfirmTicket)
  .alongside('approveOrder', order.ApproveOrder);
