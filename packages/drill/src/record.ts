export interface Line {
  itemId: string;
  /** By ID. */
  options: string[];
  quantity: number;
}

export interface SeenLine {
  lineId: string;
  itemId: string;
  options?: { id: string }[];
  price: number;
  quantity: number;
}

export type Units = Pick<SeenLine, 'lineId' | 'quantity'>;

export const countUnits = (lines: Units[]): number => lines.reduce((sum, { quantity }) => sum + quantity, 0);

/** What a customer asks for at checkout. */
export interface Ordered {
  readonly lines: Line[];
  readonly fulfilment?: 'pickup';
  readonly tip?: number;
}

/** An order as the API shows it. Its note is the Idempotency-Key that it was placed with. */
export interface SeenOrder {
  id: string;
  storeId: string;
  state: string;
  stage: string;
  reason: string | null;
  note: string | null;
  fulfilment: string;
  subtotal: number;
  discount: number;
  points: number;
  tip: number;
  total: number;
  pointsEarned: number;
  expectedAt: string | null;
  late: boolean;
  disputed?: boolean;
  lines: SeenLine[];
  removedLines: SeenLine[];
  refunds: { id: string; state: string; amount: number; adopted?: boolean; removal?: boolean; lines?: object[] }[];
}

export const isDecided = ({ state }: SeenOrder): boolean => !state.endsWith('_PENDING');

/** One rider's time with an order, as its history shows it. */
export interface SeenJob {
  riderId: string;
  outcome: string | null;
  hadFood: boolean | null;
}

export type Blame = 'customer' | 'store' | 'platform';

/** How a story has left its order. Who must have been paid what follows from this. */
export interface Ending {
  readonly stage: 'delivered' | 'undelivered' | 'canceled';
  readonly reason?: string;
  readonly fault?: Blame;
  /** If the operator gave less than the usual pay. */
  readonly riderPay?: number;
}

/** What the API has answered 202 to, for one order. */
export interface AcceptedOrder {
  readonly id: string;
  readonly ordered: Ordered;
  /** Whether nothing that the drill did stands in the way of its approval. */
  valid: boolean;
  approved?: boolean;
  canceled?: boolean;
  revision?: Line;
  /** Its amount is the drill's own arithmetic. */
  refund?: { id: string; amount: number };
  /** What was refunded at the processor, behind Tiffin's back. */
  byHand?: number;
  /** What the cardholder's bank took back for good. */
  lostInDispute?: number;
  /** Each time that the store took units off. */
  removals?: Units[][];
  /** The time that the store last promised. */
  delayedTo?: string;
  /** Riders' jobs that must be in its history. Timeouts may add others. */
  jobs?: Omit<SeenJob, 'hadFood'>[];
  ending?: Ending;
}

/** What the transfers to a store that a fault made must add up to, less their reversals. */
export interface OwedStore {
  readonly account: string;
  amount: number;
  /** Whether a reversed transfer was paid again before an operator had decided. */
  paidUndecided?: boolean;
}

/** The drill's own record of every 202. The reason of a credit or a manual entry is its Idempotency-Key. */
export interface Accepted {
  readonly orders: AcceptedOrder[];
  readonly credits: string[];
  /** The keys of the manual entries. */
  readonly entries: string[];
  readonly runs: string[];
  /** What the drill's bank has paid from the runs' files. */
  readonly byBank: { account: string; amount: number }[];
  readonly owed: OwedStore[];
  /** The names of those that were played to their end. */
  readonly stories: string[];
}

/** A story saw something that leaves no trace at the end, such as a store that stayed open. */
export class BrokenPromise extends Error {}

export interface Finding {
  kind: string;
  subject: string;
  detail: string;
}

export const lost = (subject: string, detail: string): Finding => ({ kind: 'lost', subject, detail });
export const doubled = (subject: string, detail: string): Finding => ({ kind: 'doubled', subject, detail });
