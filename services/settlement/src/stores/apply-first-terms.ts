import type { Job, Service } from '@tiffin/kit';
import { ORDERS_PER_TRANSACTION } from '../orders/settlement-table.ts';
import { refreshSettlements } from '../orders/update-settlement.ts';

/** Books some of the orders that were waiting for this store's terms. Says whether more may be waiting. */
export async function applyFirstTerms(service: Service, storeId: string): Promise<boolean> {
  const waiting = await service.db.all<{ orderId: string }>`
    select order_id from settlements where needs_terms and store_id = ${storeId} limit ${ORDERS_PER_TRANSACTION}`;
  await refreshSettlements(service, waiting);
  return waiting.length === ORDERS_PER_TRANSACTION;
}

/** Finishes a long backlog, and finds an order that was being held just as its store's terms were committed. */
export const applyFirstTermsJob: Job = {
  name: 'apply-first-terms',
  everyMs: 5000,
  async run(service) {
    // Steps from one waiting store to the next in the index, however many orders each has.
    const store = await service.db.first<{ id: string }>`
      with recursive waiting (id) as (
        select min(store_id) from settlements where needs_terms
        union all
        select (select min(store_id) from settlements where needs_terms and store_id > waiting.id)
        from waiting where id is not null)
      select id from waiting where (select true from stores where stores.id = waiting.id) limit 1`;
    if (store) await applyFirstTerms(service, store.id);
    return store !== undefined;
  },
};
