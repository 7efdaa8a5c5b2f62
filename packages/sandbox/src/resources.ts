import { randomUUID } from 'node:crypto';
import type { ErrorBody } from './api-error.ts';

/** Stored objects are never changed in place, so an idempotent answer can share one without copying it. */
interface Stored<Kind extends string> {
  readonly id: string;
  readonly object: Kind;
  readonly created: number;
  readonly livemode: false;
}

type Metadata = Record<string, string>;

export interface Customer extends Stored<'customer'> {
  name: string | null;
  email: string | null;
  metadata: Metadata;
  deleted?: true;
}

export const PLATFORM_ID = 'acct_platform';

export interface Platform extends Stored<'account'> {
  country: string;
  default_currency: string | undefined;
  charges_enabled: true;
  payouts_enabled: true;
  capabilities: { card_payments: 'active'; transfers: 'active' | 'inactive' | 'pending' };
  /** Not a field of Stripe's: whether a control has described this account, so that transfers are held to it. */
  sandbox: { described: boolean };
}

export interface ConnectedAccount extends Stored<'account'> {
  country: string;
  charges_enabled: false;
  payouts_enabled: boolean;
  details_submitted: boolean;
  capabilities: { transfers?: 'active' | 'inactive' | 'pending' };
  requirements: { currently_due: readonly string[]; past_due: readonly string[]; disabled_reason: string | null };
  metadata: Metadata;
}

/** Stripe shows only its times and its URL. */
export interface AccountLink extends Stored<'account_link'> {
  account: string;
  expires_at: number;
  return_url: string;
  refresh_url: string;
  /** Set when the link is opened. The page's form sends it back. */
  visit: string | null;
}

export interface PaymentMethod extends Stored<'payment_method'> {
  type: 'card';
  customer: string | null;
  /** Not a field of Stripe's: the test card behind this ID, and whether its one unattached use is spent. */
  sandbox: { card: string; used: boolean };
}

export interface PaymentIntent extends Stored<'payment_intent'> {
  status:
    | 'requires_payment_method'
    | 'requires_confirmation'
    | 'requires_action'
    | 'requires_capture'
    | 'succeeded'
    | 'canceled';
  amount: number;
  amount_capturable: number;
  amount_received: number;
  currency: string;
  capture_method: 'automatic' | 'automatic_async' | 'manual';
  client_secret: string;
  customer: string | null;
  payment_method: string | null;
  setup_future_usage: 'on_session' | 'off_session' | null;
  latest_charge: string | null;
  last_payment_error: ErrorBody | null;
  next_action: { type: 'use_stripe_sdk'; use_stripe_sdk: object } | null;
  canceled_at: number | null;
  cancellation_reason: string | null;
  metadata: Metadata;
}

/** Made from its intent when it is asked for, and not stored by itself. */
export interface Charge extends Stored<'charge'> {
  status: 'succeeded';
  paid: true;
  captured: true;
  amount: number;
  amount_captured: number;
  amount_refunded: number;
  refunded: boolean;
  disputed: boolean;
  currency: string;
  customer: string | null;
  payment_intent: string;
  payment_method: string | null;
  balance_transaction: string;
  metadata: Metadata;
}

export interface Refund extends Stored<'refund'> {
  status: 'pending' | 'succeeded' | 'failed';
  amount: number;
  currency: string;
  payment_intent: string;
  charge: string | null;
  reason: string | null;
  balance_transaction: string;
  failure_reason?: string;
  failure_balance_transaction?: string;
  metadata: Metadata;
}

export interface Transfer extends Stored<'transfer'> {
  amount: number;
  amount_reversed: number;
  reversed: boolean;
  currency: string;
  destination: string;
  transfer_group: string | null;
  description: string | null;
  balance_transaction: string;
  metadata: Metadata;
}

export interface TransferReversal extends Stored<'transfer_reversal'> {
  amount: number;
  currency: string;
  transfer: string;
  balance_transaction: string;
  metadata: Metadata;
}

export const DISPUTE_REASONS = [
  'credit_not_processed',
  'duplicate',
  'fraudulent',
  'general',
  'product_not_received',
  'product_unacceptable',
  'subscription_canceled',
  'unrecognized',
] as const;

export interface Dispute extends Stored<'dispute'> {
  status: 'warning_needs_response' | 'warning_closed' | 'needs_response' | 'won' | 'lost';
  amount: number;
  currency: string;
  reason: (typeof DISPUTE_REASONS)[number];
  charge: string;
  payment_intent: string;
  is_charge_refundable: boolean;
  evidence_details: { due_by: number; has_evidence: false; past_due: false; submission_count: 0 };
  balance_transactions: BalanceTransaction[];
  metadata: Metadata;
}

/** What the cardholder tells their bank. An inquiry is the bank's question before a chargeback, and moves no money. */
export interface Complaint {
  reason: Dispute['reason'];
  inquiry?: boolean;
  amount?: number;
}

export interface Topup extends Stored<'topup'> {
  status: 'succeeded';
  amount: number;
  currency: string;
  description: string;
  balance_transaction: string;
  metadata: Metadata;
}

export interface Payout extends Stored<'payout'> {
  status: 'paid';
  type: 'bank_account';
  method: 'standard';
  automatic: false;
  arrival_date: number;
  amount: number;
  currency: string;
  description: string;
  balance_transaction: string;
  metadata: Metadata;
}

export interface BalanceTransaction extends Omit<Stored<'balance_transaction'>, 'livemode'> {
  status: 'available' | 'pending';
  available_on: number;
  type: string;
  reporting_category:
    | 'charge'
    | 'refund'
    | 'refund_failure'
    | 'dispute'
    | 'dispute_reversal'
    | 'transfer'
    | 'transfer_reversal'
    | 'topup'
    | 'payout'
    | 'fee'
    | 'other_adjustment';
  balance_type: 'payments';
  amount: number;
  fee: number;
  fee_details: { type: 'stripe_fee'; amount: number; currency: string; description: string; application: null }[];
  net: number;
  currency: string;
  exchange_rate: null;
  description: string | null;
  source: string | null;
}

export interface WebhookEvent extends Stored<'event'> {
  type: string;
  data: { object: Charge | Dispute | PaymentIntent | Refund | Transfer };
  /** The deliveries that are still to be made. */
  pending_webhooks: number;
}

export type Resource =
  | AccountLink
  | BalanceTransaction
  | ConnectedAccount
  | Customer
  | Dispute
  | Payout
  | Topup
  | Platform
  | PaymentMethod
  | PaymentIntent
  | Refund
  | Transfer
  | TransferReversal
  | WebhookEvent;

export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}

let latestSecond = 0;

/** Unix seconds that never step back, since lists rely on objects being stored in `created` order. */
export function nowSeconds(): number {
  latestSecond = Math.max(latestSecond, Math.floor(Date.now() / 1000));
  return latestSecond;
}

export function newObject<const Kind extends string>(prefix: string, object: Kind): Stored<Kind> {
  return { id: newId(prefix), object, created: nowSeconds(), livemode: false };
}
