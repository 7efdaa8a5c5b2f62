// What every engine does for an order: six local transactions over four databases. A step takes its SQL as a
// tagged template with `run`, which gives the number of rows changed, and `first`. Each is safe to repeat.
import assert from 'node:assert/strict';

export const DATABASES = ['orders', 'consumer', 'kitchen', 'payment'];

// As the services' migrations fill their tables.
const [SKUS, CUSTOMERS, STOCK] = [1000, 10_000, 1_000_000];
const CARD_LIMIT = 10_000;

/** Every tenth order is over the card's limit. */
export const orderNumber = (id) => ({
  id,
  customer: 1 + ((id * 7919) % CUSTOMERS),
  sku: 1 + ((id * 613) % SKUS),
  quantity: 1 + (id % 3),
  total: id % 10 === 0 ? 25_000 : 2500,
});

const settleTicket = (db, id, state) =>
  db.run`update tickets set state = ${state} where order_id = ${id} and state = 'PENDING'`;
const settleOrder = (db, id, state) =>
  db.run`update orders set state = ${state} where id = ${id} and state = 'PENDING'`;

export const steps = {
  createOrder: async (db, { id, customer, total, sku, quantity }) => {
    if (!(await db.run`insert into orders values (${id}, ${customer}, ${total}, 'PENDING') on conflict do nothing`))
      return;
    await db.run`insert into order_lines values (${id}, 1, ${sku}, ${quantity}), (${id}, 2, 0, 1)`;
    const reserved = await db.run`
      update stock set available = available - ${quantity} where sku = ${sku} and available >= ${quantity}`;
    assert(reserved, 'out of stock');
  },
  checkCustomer: async (db, { customer }) => {
    assert((await db.first`select active from customers where id = ${customer}`).active);
  },
  createTicket: async (db, { id }) => {
    await db.run`insert into tickets values (${id}, 'PENDING') on conflict do nothing`;
  },
  authorize: async (db, { id, total }) => {
    const approved = total <= CARD_LIMIT;
    await db.run`insert into authorizations values (${id}, ${total}, ${approved}) on conflict do nothing`;
    return approved;
  },
  confirmTicket: async (db, { id }) => {
    await settleTicket(db, id, 'CONFIRMED');
  },
  rejectTicket: async (db, { id }) => {
    await settleTicket(db, id, 'REJECTED');
  },
  approveOrder: async (db, { id }) => {
    await settleOrder(db, id, 'APPROVED');
  },
  rejectOrder: async (db, { id, sku, quantity }) => {
    if (await settleOrder(db, id, 'REJECTED'))
      await db.run`update stock set available = available + ${quantity} where sku = ${sku}`;
  },
};

/** Throws unless the orders numbered 1 to `count`, and no others, have all ended as they should. */
export async function verifyOrders(sql, count) {
  const declined = Math.floor(count / 10);
  const approved = count - declined;
  const left = Array.from({ length: SKUS }, () => STOCK);
  for (let id = 1; id <= count; id++) {
    const { sku, quantity, total } = orderNumber(id);
    if (total <= CARD_LIMIT) left[sku - 1] -= quantity;
  }
  async function tally(database, table, column) {
    const rows = await sql(database, `select ${column} as value, count(*)::int from ${table} group by 1`);
    return Object.fromEntries(rows.map((row) => [row.value, row.count]));
  }
  assert.deepEqual(await tally('orders', 'orders', 'state'), { APPROVED: approved, REJECTED: declined });
  assert.deepEqual(await tally('orders', 'order_lines', 'line'), { 1: count, 2: count });
  assert.deepEqual(await tally('kitchen', 'tickets', 'state'), { CONFIRMED: approved, REJECTED: declined });
  assert.deepEqual(await tally('payment', 'authorizations', 'approved'), { true: approved, false: declined });
  const stock = await sql('orders', 'select available from stock order by sku');
  assert.deepEqual(
    stock.map((row) => row.available),
    left,
  );
  return count;
}
