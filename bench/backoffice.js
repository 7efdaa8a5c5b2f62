// Times the held-settlements page and searches over 1,000,000 orders and 5,000 stores, and closes a store that has 50,000 of them.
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
     insert into orders (order_id, order_version, consumer_id, store_id, placed_at, total, state, refund_requested, payment, cooking,
                         delivery, settlement, hold_reason, held_amount)
     select overlay(overlay(lpad(to_hex(n), 32, '0') placing '4' from 13) placing '8' from 17)::uuid, 3, 'c' || n % 100000,
            case when n % 20 = 0 then 'big' else 's' || 1 + n % 4999 end,
            date_trunc('second', now()) - make_interval(secs => 1000000 - n), 23000, 'APPROVED', false, 'CAPTURED', 'READY', 'DELIVERED',
            case when held then 'HOLD' else 'COMPLETED' end, case when held then 'operator' end,
            case when held then 5000 + abs(hashint4(n) % 60000) else 0 end
     from generate_series(1, 1000000) as n, lateral (select n % 23 = 0 as held) as it;
     analyze`,
  );

/** By name: the query, and how many orders its first page has. */
const SEARCHES = {
  oldestCode: ['search=%2300000A', 1],
  wholeId: ['search=00000000-0000-4000-8000-00000000000a', 1],
  customer: ['search=c77', 10],
  fiftyCustomers: [`search=kim&searchConsumers=${Array.from({ length: 50 }, (_, n) => `c${n * 1999}`).join('+')}`, 50],
  smallStore: ['search=store+4321', 50],
  bigStore: ['search=big', 50],
  everyStore: ['search=store', 50],
  nothing: ['search=nothing', 0],
};

const isHeldPage = (items) => items.length === 50 && items.every((it) => it.settlement === 'HOLD' && it.storeOpen);

async function timed({ api }, path, isRight = isHeldPage, reads = READS) {
  const times = [];
  while (times.length < reads) {
    const startedAt = performance.now();
    const { items } = await api('GET', path);
    times.push(performance.now() - startedAt);
    if (!isRight(items)) throw new Error(`A wrong page for ${path}`);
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
  const searches = {};
  for (const [name, [query, count]] of Object.entries(SEARCHES))
    searches[name] = await timed(stack, `/backoffice/orders?${query}`, (items) => items.length === count, 40);
  await sql(
    'consumer',
    `insert into consumers (id, name, email, can_order)
     select 'c' || n, 'Customer ' || md5(n::text), n || '@example.com', true from generate_series(1, 1000000) as n;
     analyze`,
  );
  searches.unknownName = await timed(stack, '/consumers?search=nobody', (items) => items.length === 0, 5);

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
    ...searches,
    closedStoreOrders: after.orders,
    rewritten: String(before.writers) !== String(after.writers),
  };
}

export const measureBackOffice = ({ cdc }) => withStack({ cdc }, measure);
