import type {
  Canceler,
  Fulfilment,
  LineUnits,
  OrderState,
  Refund,
  Removal,
  Undelivered,
  orderChanges,
} from '@tiffin/contracts';
import { changeTo, type Change } from '@tiffin/kit';
import type { CouponTerms, Quote } from '../pricing/quote.ts';
import type { Quantity } from '../stock/demand.ts';

/** What the kitchen and the rider have reported, in the order in which it happens. */
const PROGRESS = ['accepted', 'cooking', 'ready', 'on_the_way', 'delivered'] as const;
export type Progress = (typeof PROGRESS)[number];

export const STAGES = [
  'placing',
  'sent_to_store',
  ...PROGRESS,
  'undelivered',
  'rejected',
  'canceling',
  'canceled',
] as const;

export interface CancelRequest {
  readonly by: Canceler;
  readonly reason: string;
  /** The order was late, so its customer may cancel even though cooking has begun. */
  readonly late?: true;
}

/** A request names an amount, or `lines`, or nothing, which `rest` marks. */
export type OrderRefund = Refund & { readonly rest?: true; readonly lines?: LineUnits[] };

export interface Order extends Quote {
  readonly id: string;
  readonly version: number;
  /** A pending state is a semantic lock: the saga `sagaId` holds the order until its last step. */
  readonly state: OrderState;
  readonly sagaId: string | null;
  /** A code. What people write is kept apart, as `FreeText`. */
  readonly reason: string | null;
  readonly consumerId: string;
  readonly storeId: string;
  readonly fulfilment: Fulfilment;
  readonly coupon: CouponTerms | null;
  readonly placedAt: Date;
  /** The number of revisions that have been asked for. */
  readonly revision: number;
  /** The revision whose authorization has asked for 3-D Secure. */
  readonly cardActionFor: number | null;
  /** A cancel that has been accepted and not yet decided. It waits here while another saga holds the order. */
  readonly cancelRequest: CancelRequest | null;
  readonly progress: Progress | null;
  /** When the store last said that the food would be ready. Read it with `expectedAtOf`. */
  readonly expectedAt: Date | null;
  /** What it said first. */
  readonly promisedAt: Date | null;
  readonly removals: Removal[];
  readonly handedOverAt: Date | null;
  readonly undelivered: Undelivered | null;
  readonly wasted: boolean;
  readonly refunds: OrderRefund[];
  /** The cardholder disputes the charge, and the bank has yet to decide. */
  readonly disputed: boolean;
}

export interface OrderEvent {
  readonly type: keyof typeof orderChanges;
  readonly refundId?: string;
}

export type OrderEffect =
  /** Ends the order's reservations, and keeps all that they took. */
  | { readonly type: 'consumeStock' }
  /** Ends them too, and gives these items back. */
  | { readonly type: 'returnStock'; readonly items: readonly Quantity[] | 'reserved' }
  | { readonly type: 'returnCoupon'; readonly code: string }
  | { readonly type: 'startCancel'; readonly sagaId: string; readonly request: CancelRequest }
  /** A cancel is waiting for the order that this saga holds. */
  | { readonly type: 'interruptSaga'; readonly sagaId: string };

export type OrderChange = Change<Order, OrderEvent, OrderEffect>;

export const hasEnded = ({ state }: Order): boolean => state === 'REJECTED' || state === 'CANCELED';

export const hasReached = ({ progress }: Order, step: Progress): boolean =>
  progress !== null && PROGRESS.indexOf(progress) >= PROGRESS.indexOf(step);

/** The kitchen's and the rider's events come in any order, so the order keeps the furthest progress. */
export const noteProgress = (order: Order, progress: Progress, at?: Date): OrderChange =>
  changeTo(
    hasReached(order, progress) || (progress === 'delivered' && order.undelivered)
      ? order
      : { ...order, progress, handedOverAt: progress === 'delivered' ? (at ?? null) : null },
  );

/** An order that was handed over is not delivered while a cancel is undecided, nor ever once it is granted. */
export const deliveredAt = (order: Order): Date | null => (order.state === 'APPROVED' ? order.handedOverAt : null);

/** An accepted cancel shows at once, even while it waits for another saga. */
export const shownState = ({ state, cancelRequest }: Order): OrderState => (cancelRequest ? 'CANCEL_PENDING' : state);

export function stageOf(order: Order): (typeof STAGES)[number] {
  switch (shownState(order)) {
    case 'APPROVAL_PENDING':
      return 'placing';
    case 'REJECTED':
      return 'rejected';
    case 'CANCEL_PENDING':
      return 'canceling';
    case 'CANCELED':
      return 'canceled';
    case 'APPROVED':
    case 'REVISION_PENDING':
      return order.undelivered ? 'undelivered' : (order.progress ?? 'sent_to_store');
  }
}

/** The handover, or its failure, may have happened while its event is still on its way. */
export const awaitsHandover = (order: Order): boolean => ['ready', 'on_the_way'].includes(stageOf(order));

export const isWaitingForCardholder = ({ state, cardActionFor, revision }: Order): boolean =>
  cardActionFor === revision && (state === 'APPROVAL_PENDING' || state === 'REVISION_PENDING');
