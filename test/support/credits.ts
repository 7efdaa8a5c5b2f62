import { payable, shopWithTerms } from './settlement.ts';
import { operator, reads, sql } from './stack.ts';

export const CREDITS = '/api/settlement/credits';

/** A shop whose store is owed `balance`, and whose customer has earned 1% of that in points. */
export async function shopOwed(balance) {
  const shop = await shopWithTerms({ price: balance / 2 }, { commissionBp: 0 });
  await payable(shop);
  await reads(`/api/consumers/${shop.customer.id}`, { points: balance / 100 });
  return shop;
}

export const creditOf = (shop, amount, changes = {}) => ({
  storeId: shop.store.id,
  consumerId: shop.customer.id,
  amount,
  reason: 'A late delivery',
  ...changes,
});

export const credit = (shop, amount, changes) => operator.post(CREDITS, creditOf(shop, amount, changes));

export const ended = ({ id }) => reads(`${CREDITS}/${id}`, { state: expect.stringMatching(/DONE|REFUSED/) });

export async function bothSides(shop) {
  const [{ balance }, { points }] = await Promise.all([
    operator.get(`/api/settlement/stores/${shop.store.id}`),
    operator.get(`/api/consumers/${shop.customer.id}`),
  ]);
  return { balance, points };
}

/** The names of the server's prepared transactions. */
export const prepared = async () => (await sql('order', 'select gid from pg_prepared_xacts')).map(({ gid }) => gid);
