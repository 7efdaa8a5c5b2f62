// Times the held-settlements page over 1,000,000 orders and 5,000 stores, and closes a store that has 50,000 of them.
// Usage: npm run bench -- backoffice
import { percentile } from './load.js';
import { until, withStack } from './stack.js';

const HELD = '/backoffice/orders?settlement=HOLD&storeOpen=true&sort=-heldAmount&limit=50';
const READS = 300;
const big = { name: 'Big', address: '1 Bench Street', deliveryFee: 0, open: true };

/** One order in 23 is held, and one store in five is closed. */
const seed = ({ sql }) =>
  sql(
    'backoffice',
    `insert into stores (id, version, name, open) select 's' || n, 1, 'Store ' || n, n % 5 > 0 from generate_series(1, 4999) as n;
     insert into orders (order_id, order_version, store_id, placed_at, total, state, refund_requested, payment, cooking,
                         delivery, settlement, hold_reason, held_amount)
     select overlay(overlay(lpad(to_hex(n), 32, '0') placing '4' from 13) placing '8' from 17)::uuid, 3,
            case when n % 20 = 0 then 'big' else 's' || 1 + n % 4999 end,
            date_trunc('second', now()) - make_interval(secs => 1000000 - n), 23000, 'APPROVED', false, 'CAPTURED', 'READY', 'DELIVERED',
            case when held then 'HOLD' else 'COMPLETED' end, case when held then 'operator' end,
            case when held then 5000 + abs(hashint4(n) % 60000) else 0 end
     from generate_series(1, 1000000) as n, lateral (select n % 23 = 0 as held) as it;
     analyze`,
  );

async function timed({ api }, path) {
  const times = [];
  while (times.length < READS) {
    const startedAt = performance.now();
    const { items } = await api('GET', path);
    times.push(performance.now() - startedAt);
    if (items.length !== 50 || items.some((it) => it.settlement !== 'HOLD' || !it.storeOpen))
      throw new Error('A wrong page');
  }
  return { p50Ms: +percentile(times, 0.5).toFixed(1), p95Ms: +percentile(times, 0.95).toFixed(1) };
}

async function measure(stack) {
  const { api, sql } = stack;
  await api('PUT', '/stores/big', big);
  await seed(stack);
  let path = HELD;
  for (let page = 1; page < 100; page++) path = `${HELD}&cursor=${(await api('GET', path)).next}`;
  const [firstPage, hundredthPage] = [await timed(stack, HELD), await timed(stack, path)];

  const versions = () =>
    sql(
      'backoffice',
      `select count(*)::int as orders, array_agg(distinct xmin::text) as writers from orders where store_id = 'big'`,
    );
  const [before] = await versions();
  await api('PUT', '/stores/big', { ...big, open: false });
  await until(async () => (await api('GET', `${HELD}&storeId=big`)).items.length === 0);
  const [after] = await versions();
  return {
    firstPage,
    hundredthPage,
    closedStoreOrders: after.orders,
    rewritten: String(before.writers) !== String(after.writers),
  };
}

console.log(JSON.stringify(await withStack({}, measure)));
