import { orderCharge } from '@tiffin/contracts';
import type { CallAttempt } from '@tiffin/kit';
import { cardProcessor } from '../processor/settings.ts';
import type { Call, Findings } from '../rules/call.ts';
import { findCustomer } from './customers.ts';

/** Stripe's search can be an hour behind, and by then attempts are 30 s apart. */
const SEARCH_ATTEMPTS = 130;

/** The order is read first, so that the processor has every intent that it counts on. */
export async function reconcile(
  { orderId, known }: Extract<Call, { type: 'reconcile' }>,
  { service, attempt }: CallAttempt,
): Promise<Findings> {
  const order = await service.peers.ask(orderCharge, { orderId });
  const knowsAll = order !== null && known.filter(({ revision }) => revision <= order.revision).length > order.revision;
  const customer = order && !knowsAll ? await findCustomer(service.db, order.consumerId) : undefined;
  const knownIds = known.flatMap(({ intentId }) => intentId ?? []);
  const others = knowsAll ? undefined : { customer: customer?.processorId };
  const intents = await cardProcessor(service).findIntents({ orderId, knownIds, others });

  const mustHaveOne = order?.phase === 'standing' && order.total > 0 && !knowsAll;
  if (mustHaveOne && !intents.some(({ amount }) => amount === order.total) && attempt < SEARCH_ATTEMPTS) {
    throw new Error("The order was approved, and the processor's search does not show its payment yet");
  }
  return { kind: 'findings', order, intents };
}
