import { storeKey } from '@tiffin/contracts';
import type { Service, Tx } from '@tiffin/kit';
import type { Facts } from './facts.ts';
import { newSettlement, applyFacts } from './settlement.ts';
import { lacksMinRiderPay, lacksRates } from './status.ts';
import { ratesFor, termsFor } from '../terms/terms-table.ts';
import { findSettlement, saveChanges } from './settlement-table.ts';

/** Changes an order's facts, and stores all that follows from them. The transaction must hold the order's key. */
export async function updateSettlement(
  tx: Tx,
  orderId: string,
  change: (facts: Facts) => Facts | Promise<Facts>,
): Promise<void> {
  const before = (await findSettlement(tx, orderId)) ?? newSettlement(orderId);
  // A run claims lines under the store's key, so this change comes wholly before a claim or wholly after it.
  if (before.booked.sale && before.facts.order) await tx.lock(storeKey(before.facts.order.storeId));
  let facts = await change(before.facts);
  if (facts.order && lacksRates(facts)) facts = { ...facts, rates: await ratesFor(tx, tx.env, facts.order) };
  if (facts.order && lacksMinRiderPay(facts)) {
    facts = { ...facts, minRiderPay: (await termsFor(tx, facts.order))?.minRiderPay };
  }
  await saveChanges(tx, [applyFacts(before, facts)]);
}

/** Works out again what follows from these orders' facts, each in a transaction of its own. */
export async function refreshSettlements({ db }: Service, orders: readonly { orderId: string }[]): Promise<void> {
  await Promise.all(
    orders.map(({ orderId }) => db.transact(orderId, (tx) => updateSettlement(tx, orderId, (facts) => facts))),
  );
}
