import { consumerKey } from '@tiffin/contracts';
import { earliestNow, timer, type Timer, type Tx } from '@tiffin/kit';
import { applyRule } from '../orders/change-order.ts';
import { requestCancel } from '../orders/transitions.ts';

interface OpenOrder {
  readonly id: string;
  /** It was placed after the erasure, so its saga will reject it. A cancel would only race with that. */
  readonly awaitsRejection: boolean;
}

const openOrders = (tx: Tx, consumerId: string, erasedAt: Date): Promise<OpenOrder[]> => tx.all`
  select id, state = 'APPROVAL_PENDING' and placed_at > ${erasedAt} as awaits_rejection from orders
  where consumer_id = ${consumerId}
    and (state in ('APPROVAL_PENDING', 'REVISION_PENDING', 'CANCEL_PENDING')
         or state = 'APPROVED' and handed_over_at is null and undelivered is null)
  limit 200`;

/** The sweep outlasts any checkout that had begun, and not committed, when the consumer was erased. */
const SWEEP_FOR_MS = 300_000;

/** A delivery that is too far along to cancel keeps its address for the rider, so the timer sets itself again until none is left. */
export const eraseTimer: Timer = timer('erase-consumer', async (tx, consumerId) => {
  const { erasedAt } = await tx.one<{
    erasedAt: Date;
  }>`select erased_at from erased_consumers where id = ${consumerId}`;
  const open = await openOrders(tx, consumerId, erasedAt);
  await tx.run`
    update orders
    set address = null, postcode = null, phone = null, note = null, rider_note = null, line_notes = '{}', remarks = '{}'
    where consumer_id = ${consumerId}
      and (coalesce(address, postcode, phone, note, rider_note) is not null or line_notes <> '{}' or remarks <> '{}')
      and (state in ('REJECTED', 'CANCELED') or handed_over_at is not null or undelivered is not null
           or fulfilment = 'pickup')`;
  const toCancel = open.filter((it) => !it.awaitsRejection).map(({ id }) => id);
  await tx.lock(...toCancel);
  for (const orderId of toCancel) {
    await applyRule(tx, orderId, (order) => requestCancel(order, { by: 'customer', reason: 'consumer_erased' }));
  }

  // A time that lies ahead was stored by a wrong clock, and the sweep must not wait for it.
  const age = Math.abs(earliestNow().getTime() - erasedAt.getTime());
  if (open.length === 0 && age > SWEEP_FOR_MS) return;
  const wait = Math.min(Math.max(age, 500), 30_000);
  eraseTimer.set(tx, consumerKey(consumerId), new Date(tx.now.getTime() + wait), consumerId);
});

export async function eraseConsumer(tx: Tx, { consumerId }: { consumerId: string }): Promise<void> {
  await tx.run`insert into erased_consumers (id) values (${consumerId}) on conflict do nothing`;
  eraseTimer.set(tx, consumerKey(consumerId), tx.now, consumerId);
}
