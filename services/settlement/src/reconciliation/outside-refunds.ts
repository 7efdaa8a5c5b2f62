// Refunds that were made by hand at Stripe. A webhook usually reports them, and a run looks for those that it did not.
import { adoptedRefundId, orderId } from '@tiffin/contracts';
import { json, sharedTable, startSaga, type Service, type Tx } from '@tiffin/kit';
import type { Stripe } from '@tiffin/stripe';
import { patientStripe } from '../stripe.ts';
import { findSettlements } from '../orders/settlement-table.ts';
import { updateSettlement } from '../orders/update-settlement.ts';
import { recheckPayment } from './recheck-payment.ts';

interface OutsideRefund {
  readonly orderId: string;
  readonly refundId: string;
}

/** One key covers the whole table. */
export const keptRefunds = sharedTable<'all'>('outside_refunds', () => 'outside-refunds');

/** Tiffin's own refunds carry a key, and other software may use the same account. */
function asOutsideRefund({ id, metadata, payment_intent: intent }: Stripe.Refund): OutsideRefund[] {
  const order = typeof intent === 'object' ? orderId.safeParse(intent?.metadata['orderId']).data : undefined;
  return order && !metadata?.['key'] ? [{ orderId: order, refundId: adoptedRefundId(id) }] : [];
}

/** The outside refunds among a page of the refunds made from `since` on, in epoch milliseconds. Newest first. */
export async function listOutsideRefunds(
  service: Service,
  since: number,
  after?: string,
): Promise<{ refunds: OutsideRefund[]; next?: string }> {
  const { data, has_more: more } = await patientStripe(service).refunds.list({
    created: { gte: Math.floor(since / 1000) },
    starting_after: after,
    limit: 100,
    expand: ['data.payment_intent'],
  });
  return { refunds: data.flatMap(asOutsideRefund), next: more ? data.at(-1)?.id : undefined };
}

/**
 * Holds each order that lacks one of the refunds, until it has it and an operator has named the fault. A refund of an
 * order that has not reached settlement yet is kept for a later run.
 */
export async function noteOutsideRefunds(tx: Tx, found: readonly OutsideRefund[]): Promise<void> {
  await tx.lock(keptRefunds.key('all'));
  const kept = keptRefunds.locked(tx, 'all');
  await kept.run`
    insert into outside_refunds
    select * from jsonb_to_recordset(${json(found)}) as ("orderId" uuid, "refundId" uuid) on conflict do nothing`;
  const refunds = await kept.all<OutsideRefund>`
    delete from outside_refunds
    where (select order_version from settlements where order_id = outside_refunds.order_id) is not null returning *`;
  const orderIds = refunds.map((refund) => refund.orderId);
  await tx.lock(...orderIds);
  for (const { orderId: key, facts } of await findSettlements(tx, orderIds)) {
    const lacking = refunds
      .filter((refund) => refund.orderId === key && !facts.order?.refunds.some(({ id }) => id === refund.refundId))
      .map(({ refundId }) => refundId);
    if (lacking.length === 0) continue;
    const outsideRefunds = [...new Set([...(facts.outsideRefunds ?? []), ...lacking])];
    await updateSettlement(tx, key, (known) => ({ ...known, outsideRefunds }));
    await startSaga(tx, recheckPayment, { key, data: { orderId: key } });
  }
}
