export const EXCEPTION_KINDS = ['unknown_order', 'order_differs', 'unknown_transfer', 'unexplained'] as const;

/** `open` may yet change, and `refunded` waits for the transaction of its refund. The rest need an operator. */
type ItemState = 'open' | 'refunded' | (typeof EXCEPTION_KINDS)[number];

/** The transactions of one subject, beside what the books have for it. */
export interface OpenItem {
  readonly subject: string;
  readonly kind: 'order' | 'transfer' | 'other';
  readonly state: ItemState;
  readonly since: Date;
  readonly refundRequested: boolean;
  /** The sum of the transactions, less what operators have booked of them. */
  readonly moved: number;
  readonly bookedByHand: boolean;
  /** What the order's own entries have in `card_receipts`. */
  readonly booked: number;
  readonly sold: boolean;
  readonly disputed: boolean;
  readonly refundPending: boolean;
  /** Payment has said that nothing is left on the card. */
  readonly emptied: boolean;
  readonly hasPayout: boolean;
}

/** An order's item stays open until its sale or its refund, since a restore could still lose the order. */
function stateOfOrder(item: OpenItem, orderExists: boolean): ItemState | 'matched' {
  const { moved, booked, sold } = item;
  if (!orderExists && !sold)
    return moved === 0 ? 'matched' : item.emptied && !item.bookedByHand ? 'refunded' : 'unknown_order';
  if (item.refundPending) return 'open';
  if (moved !== booked) return 'order_differs';
  return !item.disputed && (sold || moved <= 0) ? 'matched' : 'open';
}

export function stateOf(item: OpenItem, orderExists: boolean): ItemState | 'matched' {
  if (item.kind === 'order') return stateOfOrder(item, orderExists);
  // A payout follows its transfer's reversals by itself.
  if (item.moved === 0 || item.hasPayout) return 'matched';
  return item.kind === 'transfer' ? 'unknown_transfer' : 'unexplained';
}

/** What the processor has, and nothing in the books accounts for. */
export const unexplainedOf = ({ state, moved, booked }: OpenItem): number =>
  state === 'order_differs' ? moved - booked : moved;

/** As far as the last reconciliation found. */
export const hasOrder = ({ state }: OpenItem): boolean => state !== 'unknown_order' && state !== 'refunded';
