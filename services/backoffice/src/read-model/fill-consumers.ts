import { LAST_ORDER_ID, allOrders } from '@tiffin/contracts';
import type { Job } from '@tiffin/kit';

/** A snapshot's page begins after an ID, and this makes it begin with one. */
const justBefore = (orderId: string): string =>
  (BigInt(`0x${orderId.replaceAll('-', '')}`) - 1n).toString(16).padStart(32, '0');

/** Names the consumer in the rows that version 0.1 wrote, also while it runs beside this one. */
export const fillConsumers: Job = {
  name: 'fill-consumers',
  everyMs: 10_000,
  async run({ db, peers }) {
    const rows = await db.all<{ orderId: string }>`
      select order_id from orders where consumer_id is null and order_version > 0 order by order_id limit 500`;
    if (!rows[0]) return false;
    // The owner may still be starting, and the next run asks again.
    const page = await peers
      .ask(allOrders, { after: justBefore(rows[0].orderId) }, undefined, { logLevel: 'info' })
      .catch(() => undefined);
    if (!page) return false;
    const consumerOf = new Map(page.items.map((order) => [order.orderId, order.consumerId]));
    const ids = rows.map(({ orderId }) => orderId).filter((id) => id <= (page.next ?? LAST_ORDER_ID));
    await db.transact(
      ids,
      (tx) => tx.run`
        update orders set consumer_id = given.consumer_id
        from unnest(${ids}::uuid[], ${ids.map((id) => consumerOf.get(id) ?? '')}::text[]) as given (order_id, consumer_id)
        where orders.order_id = given.order_id and orders.consumer_id is null`,
    );
    return true;
  },
};
