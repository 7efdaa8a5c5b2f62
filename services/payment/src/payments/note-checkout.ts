import { json, pruneBefore, type Job, type Tx } from '@tiffin/kit';
import { authorizationFor, type Checkout } from '../rules/checkout.ts';
import { updatePayment } from './update-payment.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

export async function noteCheckout(tx: Tx, orderId: string, news: Checkout): Promise<void> {
  const { heard } = await tx.one<{ heard: Checkout }>`
    insert into checkouts (order_id, heard) values (${orderId}, ${json(news)})
    on conflict (order_id) do update set heard = checkouts.heard || excluded.heard returning heard`;
  const authorize = authorizationFor(heard);
  if (!authorize) return;
  await tx.one`delete from checkouts where order_id = ${orderId}`;
  await updatePayment(tx, orderId, authorize);
}

/** A refused order leaves its row. Without one an order is never authorized, and its deadline rejects it. */
export const pruneCheckouts: Job = {
  name: 'prune-checkouts',
  everyMs: 60 * 60 * 1000,
  async run({ db }) {
    await db.run`delete from checkouts where created_at < ${await pruneBefore(db, DAY_MS)}`;
  },
};
