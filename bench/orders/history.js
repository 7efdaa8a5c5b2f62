// Fills the databases with past orders, as copies of the rows that one real order has left.

/** IDs grow with time, as real ones do. They start in 2024, so every real order comes after them. */
const idOf = (number) => `(lpad(to_hex(1704067200000 + ${number}), 12, '0') || '70008000000000000000')::uuid`;
const ID = idOf('n');
const AT = `now() - interval '1 day' + n * interval '1 millisecond'`;
const [STORE, CONSUMER] = [`'store-' || n % 50`, `'customer-' || n % 500`];

/** For each service's tables, the columns that differ from copy to copy. */
const TABLES = {
  order: {
    orders: { id: ID, store_id: STORE, consumer_id: CONSUMER, placed_at: AT },
    stock_claims: { order_id: ID, store_id: STORE },
    'kit.sagas': { id: ID, key: `${ID}::text`, started_at: AT, ended_at: AT },
    'kit.idempotency_keys': { id: `encode(sha256(n::text::bytea), 'base64')`, created_at: AT },
  },
  kitchen: { tickets: { order_id: ID, store_id: STORE, consumer_id: CONSUMER } },
  payment: { payments: { order_id: ID } },
  settlement: { settlements: { order_id: ID, store_id: STORE } },
  backoffice: { orders: { order_id: ID, store_id: STORE, placed_at: AT } },
  consumer: {},
};

/** The inbox rows that an order leaves. */
const MESSAGES = { order: 4, kitchen: 2, payment: 1, settlement: 2, backoffice: 5, consumer: 1 };

async function copyRows(sql, table, changes, count) {
  const columns = await sql(
    `select attname from pg_attribute where attrelid = '${table}'::regclass and attnum > 0 order by attnum`,
  );
  const values = columns.map(({ attname }) => changes[attname] ?? `model.${attname}`);
  await sql(
    `insert into ${table} select ${values.join()} from (select * from ${table} limit 1) as model, generate_series(1, ${count}) as n`,
  );
}

export async function addHistory(stack, orders) {
  await Promise.all(
    Object.entries(TABLES).map(async ([service, tables]) => {
      const sql = (text) => stack.sql(service, text);
      for (const [table, changes] of Object.entries(tables)) await copyRows(sql, table, changes, orders);
      await copyRows(sql, 'kit.inbox', { id: ID, sent_at: AT }, orders * MESSAGES[service]);
      await sql('vacuum analyze');
    }),
  );
}
