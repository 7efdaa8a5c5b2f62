import type { Job } from '@tiffin/kit';
import { ORDERS_PER_TRANSACTION } from './settlement-table.ts';
import { refreshSettlements } from './update-settlement.ts';

/** Version 0.1 stored and announced only an order's first hold. This adds the others. */
export const completeHolds: Job = {
  name: 'complete-holds',
  everyMs: 10_000,
  async run(service) {
    const orders = await service.db.all<{ orderId: string }>`
      select order_id from settlements
      where holds[1] is distinct from hold_reason and not settlement -> 'told' ? 'holds' limit ${ORDERS_PER_TRANSACTION}`;
    await refreshSettlements(service, orders);
    return orders.length === ORDERS_PER_TRANSACTION;
  },
};
