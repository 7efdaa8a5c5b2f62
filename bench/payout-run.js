// Times a payout run on a stack of its own, and watches the memory of the process that makes it.
// Usage: node bench/payout-run.js [--cdc] [ORDERS ...]
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import pg from 'pg';
import { buildOrExit } from '../scripts/build.js';

const STORES = 2000;
const NET = 18_284;

const { values, positionals } = parseArgs({ options: { cdc: { type: 'boolean' } }, allowPositionals: true });
const sizes = positionals.length > 0 ? positionals.map(Number) : [10_000, 100_000];
if (!sizes.every((size) => Number.isInteger(size) && size >= STORES)) {
  console.error(`Each number of orders must be a whole number of at least ${STORES}.`);
  process.exit(2);
}

await buildOrExit();
const { mintToken, readSecrets, readStackFile } = await import('tiffin/cli');
const { databaseConfig, databaseName } = await import('tiffin/kit');

async function until(check) {
  const deadline = Date.now() + 600_000;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Still waiting after ten minutes for ${String(check)}`);
    await sleep(250);
  }
}

async function withStack(action) {
  const data = mkdtempSync(join(tmpdir(), 'tiffin-bench-'));
  // The user's own settings, a Stripe key above all, stay out of the benchmark.
  const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith('TIFFIN_') || key === 'TIFFIN_CACHE');
  const command = [fileURLToPath(new URL('../bin/tiffin.js', import.meta.url)), 'up', '--port', '0', '--no-demo'];
  const up = spawn(
    process.execPath,
    [...command, '--data', data, ...(values.cdc ? ['--cdc', '--replicas', '1'] : [])],
    {
      env: Object.fromEntries(inherited),
      stdio: ['ignore', 'ignore', 'inherit'],
    },
  );
  const exited = once(up, 'exit');
  try {
    await until(() => {
      if (up.exitCode !== null) throw new Error('The stack did not start');
      return existsSync(join(data, 'stack.json'));
    });
    return await action(await clientsOf(data));
  } finally {
    up.kill();
    await exited;
    rmSync(data, { recursive: true, force: true });
  }
}

async function clientsOf(data) {
  const { url, parts } = readStackFile(data);
  const partUrl = (name) => (parts.find((it) => it.name === name) ?? parts.find((it) => it.name === 'app')).url;
  const authorization = `Bearer ${await mintToken(data, 'operator', 'bench')}`;
  const customer = `Bearer ${await mintToken(data, 'customer', 'c')}`;
  return {
    async api(method, path, body) {
      const headers = { authorization: path === '/orders' ? customer : authorization, 'idempotency-key': randomUUID() };
      const response = await fetch(`${url}/api${path}`, { method, headers, body: body && JSON.stringify(body) });
      const text = await response.text();
      return response.ok ? JSON.parse(text) : undefined;
    },
    async sql(service, text) {
      const [name, password] = [databaseName(service), readSecrets(data).services[service].databasePassword];
      const client = new pg.Client(databaseConfig(partUrl('postgres'), { user: name, password, database: name }));
      await client.connect();
      await client.query(text).finally(() => client.end());
    },
    async megabytes() {
      const text = await (await fetch(`${partUrl('settlement')}/metrics`)).text();
      const read = (pattern) => Math.round(Number(text.match(new RegExp(`^${pattern} (\\S+)`, 'm'))[1]) / 2 ** 20);
      return { rss: read('process_resident_memory_bytes'), heap: read('nodejs_heap_size_used_bytes') };
    },
  };
}

async function deliverOneOrder({ api }) {
  await api('PUT', '/stores/s0', { name: 'Bench', address: '1 Bench Street', deliveryFee: 3000, open: true });
  await api('PUT', '/stores/s0/menu', { items: [{ id: 'rice', name: 'Rice', price: 20_000 }] });
  await api('PUT', '/consumers/c', { name: 'Bench', canOrder: true });
  await api('PUT', '/riders/r', { available: true });
  const lines = [{ itemId: 'rice', quantity: 1 }];
  const { id } = await api('POST', '/orders', { storeId: 's0', lines, address: 'Here', paymentMethod: 'pm_card_visa' });
  await until(() => api('POST', `/tickets/${id}/accept`, { readyInMinutes: 5 }));
  for (const step of ['start', 'ready']) await until(() => api('POST', `/tickets/${id}/${step}`));
  for (const step of ['pickup', 'complete']) await until(() => api('POST', `/deliveries/${id}/${step}`));
  await until(async () => (await api('GET', `/settlement/orders/${id}`))?.state === 'READY');
}

/** Takes one order through the API, and copies its rows in both services, dealing the copies out among the stores. */
async function seed(stack, orders) {
  const { api, sql } = stack;
  for (let first = 0; first < STORES; first += 50) {
    const ids = Array.from({ length: 50 }, (_, index) => `s${first + index}`);
    await Promise.all(
      ids.map((id) => api('PUT', `/settlement/stores/${id}`, { commissionBp: 780, payoutAccount: `acct_${id}` })),
    );
  }
  await deliverOneOrder(stack);
  const copies = `(select n, md5(n::text) as hash, 's' || n % ${STORES} as store from generate_series(1, ${orders - 1}) as n) as numbered,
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
        replace(replace(settlement::text, order_id::text, copy_id::text), '"s0"', '"' || store || '"')::jsonb)) as made;
    insert into lines (store_id, order_id, kind, booked_at, earned_at, subtotal, store_discount, base, commission, vat, net)
    select store, copy_id, kind, booked_at, earned_at, subtotal, store_discount, base, commission, vat, net
    from lines, ${copies} order by n;
    insert into ledger select entry_id + 2 * n, leg, kind, copy_id, null, account,
      case account when 'stores' then store else owner_id end, amount, booked_at from ledger, ${copies};
    select setval('ledger_entry_ids', max(entry_id)) from ledger;
    analyze`,
  );
}

async function measure(stack, orders) {
  const { api, megabytes } = stack;
  await seed(stack, orders);
  const samples = [await megabytes()];
  const { id } = await api('POST', '/settlement/runs');
  await until(async () => {
    samples.push(await megabytes());
    return (await api('GET', '/settlement/runs')).items.some((run) => run.id === id && run.state === 'DONE');
  });

  const { payouts, startedAt, endedAt } = await api('GET', `/settlement/runs/${id}`);
  const paid = payouts.filter(({ state }) => state === 'PAID').reduce((sum, { amount }) => sum + amount, 0);
  if (paid !== orders * NET) throw new Error(`The run paid ${paid}, not ${orders * NET}`);
  const peak = (name) => Math.max(...samples.map((sample) => sample[name]));
  const seconds = (Date.parse(endedAt) - Date.parse(startedAt)) / 1000;
  return {
    orders,
    stores: payouts.length,
    seconds,
    rssBeforeMb: samples[0].rss,
    peakRssMb: peak('rss'),
    peakHeapMb: peak('heap'),
  };
}

for (const orders of sizes) console.log(JSON.stringify(await withStack((stack) => measure(stack, orders))));
