import type { Authorization } from './authorization.ts';
import { authorizationOf, type Payment } from './payment.ts';

interface Card {
  readonly paymentMethod: string;
  readonly singleUse?: true;
}

/**
 * The card that was last approved, if the cardholder agreed to have it kept. The ID that they named may be good for
 * one use, so this is the one that the processor saved. A checkout with nothing to pay has left its card unused.
 */
export function savedCard(payment: Payment): string | undefined {
  const intent = payment.authorizations.findLast((it) => it.verdict === 'approved' && it.intent)?.intent;
  if ((intent ?? authorizationOf(payment, 0))?.singleUse) return undefined;
  return intent?.paymentMethod ?? payment.paymentMethod;
}

/** The card to authorize: the one that was named for it, or else the saved one. */
export function cardFor(payment: Payment, authorization: Authorization): Card | undefined {
  const named = authorization.revision === 0 ? payment.paymentMethod : authorization.paymentMethod;
  if (named) return { paymentMethod: named, singleUse: authorization.singleUse };
  const saved = savedCard(payment);
  return saved ? { paymentMethod: saved } : undefined;
}
