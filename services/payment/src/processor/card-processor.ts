import type { MoneyAttempt } from '@tiffin/stripe';
import { z } from 'zod';

/** Where a payment intent stands. `declined` and `canceled` hold nothing; only `captured` has moved money. */
const intentStatus = z.enum(['unconfirmed', 'needs_action', 'processing', 'held', 'captured', 'declined', 'canceled']);
export type IntentStatus = z.infer<typeof intentStatus>;

const declineReason = z.enum([
  'card_declined',
  'insufficient_funds',
  'expired_card',
  'authentication_failed',
  'invalid_payment_method',
  'amount_not_chargeable',
  'processor_refused',
]);
export type DeclineReason = z.infer<typeof declineReason>;

export const intentSchema = z.object({
  kind: z.literal('intent'),
  id: z.string(),
  status: intentStatus,
  captured: z.int(),
  /** The processor's own ID for the card, which can be authorized again unless it is `singleUse`. */
  paymentMethod: z.string().nullable(),
  singleUse: z.literal(true).optional(),
  /** Present while the cardholder has to act. */
  clientSecret: z.string().optional(),
  declineReason: declineReason.optional(),
  /** A cancel found that something else had canceled it first. */
  wasGone: z.literal(true).optional(),
});
export type Intent = z.infer<typeof intentSchema>;

export interface CardRefund {
  kind: 'refund';
  id: string;
  status: 'pending' | 'succeeded' | 'failed';
  failure?: string;
}

export const disputeSchema = z.object({
  id: z.string(),
  /** An `inquiry` is the bank's question, which takes no money and bars no refund. It may become `open`. */
  stage: z.enum(['inquiry', 'open', 'closed']),
  amount: z.int(),
  /** What it has taken out of the balance and not put back, without fees. Once it is closed, that is the loss. */
  withdrawn: z.int(),
  /** The processor's own words, for operators. */
  status: z.string(),
  reason: z.string(),
  /** While it waits for evidence, the last moment for that. */
  dueBy: z.iso.datetime().nullable(),
});
export type Dispute = z.infer<typeof disputeSchema>;

/** The code of a refund that is refused because of a dispute. */
export const CHARGE_DISPUTED = 'charge_disputed';
/** The failure of a refund that was still pending when a dispute came. */
export const OVERTAKEN_BY_DISPUTE = 'charge_for_pending_refund_disputed';

/** All that the processor has for one revision of an order. */
export interface FoundIntent {
  revision: number;
  amount: number;
  intent: Intent;
  /** Oldest first. Only a refund that Tiffin sent has a `key`. */
  refunds: (CardRefund & { amount: number; key?: string })[];
  /** Oldest first. */
  disputes: Dispute[];
}

/** The processor said no, did nothing, and would say no again. */
export interface Refusal {
  kind: 'refusal';
  reason: DeclineReason;
  /** The processor's error code, for operators. */
  code: string;
  /** For the log. */
  details?: { message: string; requestId?: string; param?: string };
}

/** What makes a write safe to repeat. */
export interface Attempt {
  key: string;
  /** When the write was first wanted, in epoch milliseconds. */
  since: number;
}

/** What makes a refund safe to repeat. */
export type RefundAttempt = Pick<Attempt, 'key'> & MoneyAttempt;

export interface NewIntent {
  orderId: string;
  revision: number;
  customer: string;
  paymentMethod: string;
  /** The processor is not to keep the card. */
  singleUse?: true;
  amount: number;
}

export interface NewRefund {
  orderId: string;
  intentId: string;
  amount: number;
  /** A larger amount was refused under the same key. */
  reduced?: true;
  /** How many disputes have closed. A refusal that one of them caused must not be replayed. */
  disputesClosed?: number;
}

export interface IntentSearch {
  orderId: string;
  knownIds: readonly string[];
  /** Set if the order may have intents besides those. The customer's are found at once, and the rest after a lag. */
  others?: { customer?: string; except?: readonly string[] };
}

/** A webhook's claim that an object changed. It may be stale or repeated, so it only ever prompts a look-up. */
export interface Hint {
  eventId: string;
  /** Absent for a dispute or a refund made by hand, of which only the intent names the order. */
  orderId?: string;
  intentId: string;
  objectId: string;
  status: IntentStatus | CardRefund['status'] | 'disputed';
}

/**
 * Every method either returns a known outcome or throws. After a throw the outcome is unknown, and the same call,
 * with the same `Attempt`, may be made again at any later time without taking effect twice.
 */
export interface CardProcessor {
  createCustomer(consumerId: string, inPlaceOf?: string): Promise<string>;
  /** Deletes this customer and any other of the consumer's, with their cards. */
  deleteCustomers(consumerId: string, known?: string): Promise<void>;
  /** Creates the intent unconfirmed: nothing is held until `confirm`. */
  createIntent(intent: NewIntent, attempt: Attempt): Promise<Intent | Refusal>;
  confirm(intentId: string, attempt: Attempt): Promise<Intent | Refusal>;
  capture(intentId: string, amount: number, attempt: Attempt): Promise<Intent | Refusal>;
  cancel(intentId: string): Promise<Intent>;
  refund(refund: NewRefund, attempt: RefundAttempt): Promise<CardRefund | Refusal>;
  lookUpIntent(intentId: string): Promise<Intent>;
  lookUpRefund(refundId: string): Promise<CardRefund>;
  findIntents(search: IntentSearch): Promise<FoundIntent[]>;
  /** What the webhooks about failed refunds said, for as long as the processor keeps them: 30 days at Stripe. */
  failedRefunds(): Promise<Hint[]>;
  /** The order that an intent was made for, if Tiffin made it. */
  orderOf(intentId: string): Promise<string | undefined>;
}
