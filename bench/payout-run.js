// Times a payout run on a stack of its own, and watches the memory of the process that makes it.
import { until, withStack } from './stack.js';
import { memoryOf } from './usage.js';

const STORES = 2000;
const RIDERS = 500;
/** The store's net and the rider's pay. */
const OWED_PER_ORDER = 18_284 + 3000;

async function deliverOneOrder({ api }) {
  await api('PUT', '/stores/s0', { name: 'Bench', address: '1 Bench Street', deliveryFee: 3000, open: true });
  await api('PUT', '/stores/s0/menu', { items: [{ id: 'rice', name: 'Rice', price: 20_000 }] });
  await api('PUT', '/consumers/c', { name: 'Bench', canOrder: true });
  await api('PUT', '/riders/r0', { available: true });
  const lines = [{ itemId: 'rice', quantity: 1 }];
  const { id } = await api('POST', '/orders', {
    consumerId: 'c',
    storeId: 's0',
    lines,
    address: 'Here',
    paymentMethod: 'pm_card_visa',
  });
  await until(() => api('POST', `/tickets/${id}/accept`, { readyInMinutes: 5 }));
  for (const step of ['start', 'ready']) await until(() => api('POST', `/tickets/${id}/${step}`));
  for (const step of ['pickup', 'complete']) await until(() => api('POST', `/deliveries/${id}/${step}`));
  await until(async () => (await api('GET', `/settlement/orders/${id}`))?.state === 'READY');
}

/** Takes one order through the API, and copies its rows in both services, dealing the copies out among the stores and riders. */
async function seed(stack, orders) {
  const { api, sql } = stack;
  for (let first = 0; first < STORES; first += 50) {
    const ids = Array.from({ length: 50 }, (_, index) => `s${first + index}`);
    await Promise.all(
      ids.map((id) => api('PUT', `/settlement/stores/${id}`, { commissionBp: 780, payoutAccount: `acct_${id}` })),
    );
  }
  for (let n = 0; n < RIDERS; n++) await api('PUT', `/settlement/riders/r${n}`, { payoutAccount: `acct_r${n}` });
  await deliverOneOrder(stack);
  const copies = `(select n, md5(n::text) as hash, 's' || n % ${STORES} as store, 'r' || n % ${RIDERS} as rider
    from generate_series(1, ${orders - 1}) as n) as numbered,
    lateral (select overlay(overlay(hash placing '4' from 13) placing '8' from 17)::uuid as copy_id) as copy`;
  await sql(
    'order',
    `
    insert into orders select made.* from orders as model, ${copies},
      jsonb_populate_record(model, jsonb_build_object('id', copy_id, 'store_id', store)) as made;
    analyze`,
  );
  await sql(
    'settlement',
    `
    insert into settlements select made.* from settlements as model, ${copies},
      jsonb_populate_record(model, jsonb_build_object('order_id', copy_id, 'store_id', store, 'settlement',
        replace(replace(replace(settlement::text, order_id::text, copy_id::text),
          '"s0"', '"' || store || '"'), '"r0"', '"' || rider || '"')::jsonb)) as made;
    insert into lines (store_id, order_id, kind, booked_at, earned_at, subtotal, store_discount, base, commission, vat, net)
    select store, copy_id, kind, booked_at, earned_at, subtotal, store_discount, base, commission, vat, net
    from lines, ${copies} where store_id is not null order by n;
    -- A trigger makes the riders' lines from these.
    insert into ledger (entry_id, leg, kind, order_id, account, owner_id, amount, booked_at)
    select entry_id + n * (select max(entry_id) from ledger), leg, kind, copy_id, account,
      case account when 'stores' then store when 'riders' then rider end, amount, booked_at
    from ledger, ${copies} where order_id is not null;
    select setval('ledger_entry_ids', max(entry_id)) from ledger;
    analyze`,
  );
}

async function measure(stack, orders) {
  const { api } = stack;
  await seed(stack, orders);
  const samples = [await memoryOf(stack.part('settlement'))];
  const { id } = await api('POST', '/settlement/runs');
  await until(async () => {
    samples.push(await memoryOf(stack.part('settlement')));
    return (await api('GET', '/settlement/runs')).items.some((run) => run.id === id && run.state === 'DONE');
  });

  const { payouts, startedAt, endedAt } = await api('GET', `/settlement/runs/${id}`);
  const paid = payouts.filter(({ state }) => state === 'PAID').reduce((sum, { amount }) => sum + amount, 0);
  if (paid !== orders * OWED_PER_ORDER) throw new Error(`The run paid ${paid}, not ${orders * OWED_PER_ORDER}`);
  const peak = (name) => Math.max(...samples.map((sample) => sample[name]));
  const seconds = (Date.parse(endedAt) - Date.parse(startedAt)) / 1000;
  return {
    orders,
    payees: payouts.length,
    seconds,
    rssBeforeMb: samples[0].rss,
    peakRssMb: peak('rss'),
    peakHeapMb: peak('heap'),
  };
}

export async function measurePayoutRuns(sizes, { cdc }) {
  if (!sizes.every((size) => Number.isInteger(size) && size >= STORES))
    throw new Error(`Each number of orders must be a whole number of at least ${STORES}.`);
  const runs = [];
  for (const orders of sizes) runs.push(await withStack({ cdc }, (stack) => measure(stack, orders)));
  return runs;
}
