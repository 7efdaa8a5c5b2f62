import { amount, id, payoutState, settlementEvents } from '@tiffin/contracts';
import type { DataOf, Queries, Tx } from '@tiffin/kit';
import { z } from 'zod';

export const payoutView = z.object({
  id: z.guid(),
  runId: z.guid().nullable().describe('Null for a transfer that an operator booked'),
  storeId: id,
  destination: z.string(),
  amount,
  reversed: amount,
  state: payoutState,
  transferId: z.string().nullable(),
  failure: z.string().nullable().describe("Stripe's code for its refusal"),
  createdAt: z.date(),
});

export type Payout = z.infer<typeof payoutView> & { readonly version: number };

export const loadPayout = (db: Queries, payoutId: string): Promise<Payout> =>
  db.one`select * from payouts where id = ${payoutId}`;

export const payoutsOfRun = (db: Queries, runId: string): Promise<Payout[]> =>
  db.all`select * from payouts where run_id = ${runId} order by store_id`;

/** Newest first. */
export const payoutsOfStore = (db: Queries, storeId: string, before: string, limit: number): Promise<Payout[]> =>
  db.all`select * from payouts where store_id = ${storeId} and id < ${before} order by id desc limit ${limit}`;

export const factsOfPayout = (payout: Payout): DataOf<typeof settlementEvents.PayoutChanged> => ({
  ...payout,
  payoutId: payout.id,
  at: payout.createdAt.toISOString(),
});

export function announcePayout(tx: Tx, payout: Payout): void {
  tx.publish(settlementEvents.PayoutChanged, factsOfPayout(payout));
}

/** Stores and announces the payout's next version. The transaction must hold the store's key. */
export async function updatePayout(tx: Tx, changed: Payout): Promise<Payout> {
  const payout = await tx.one<Payout>`
    update payouts
    set state = ${changed.state}, reversed = ${changed.reversed}, transfer_id = ${changed.transferId},
        failure = ${changed.failure}, version = version + 1
    where id = ${changed.id} returning *`;
  announcePayout(tx, payout);
  return payout;
}
