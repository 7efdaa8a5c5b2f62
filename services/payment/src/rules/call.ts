import type { CardRefund, Intent, Refusal } from '../processor/card-processor.ts';

/** A call to the card processor, as plain JSON. */
export type Call = { readonly orderId: string } & (
  | { type: 'createIntent'; revision: number; consumerId: string; paymentMethod: string; amount: number }
  | { type: 'confirm' | 'cancel' | 'lookUpIntent'; revision: number; intentId: string }
  | { type: 'capture'; revision: number; intentId: string; amount: number }
  | { type: 'refund'; refundId: string; intentId: string; amount: number }
  | { type: 'lookUpRefund'; refundId: string; processorId: string }
);

export type CallResult = Intent | CardRefund | Refusal;

/** Made from what the call is for, so that even a database restored from a backup arrives at the same key. */
export function idempotencyKeyOf(call: Call): string {
  return `${call.orderId}:${call.type}:${'refundId' in call ? call.refundId : call.revision}`;
}
