// Measures one peer, on a PostgreSQL set up like Tiffin's own, and prints the figures as JSON.
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { startTemporaryPostgres } from 'tiffin/local-servers';
import { waitUntil } from 'tiffin/system';
import { applyLoad } from '../load.js';
import { measure } from '../measure.js';
import { DATABASES, orderNumber, steps, verifyOrders } from './workload.js';

const [peer, phases] = process.argv.slice(2);
const postgres = await startTemporaryPostgres();
const folder = mkdtempSync(join(tmpdir(), 'tiffin-bench-'));
const poolOf = (database) =>
  new pg.Pool({ ...postgres.admin, database, max: 8, idleTimeoutMillis: 0 }).on('error', () => {});
const pools = Object.fromEntries(['postgres', ...DATABASES].map((name) => [name, poolOf(name)]));

async function createDatabase(name) {
  await pools.postgres.query(`create database ${name}`);
  const { user, password, host, port } = postgres.admin;
  return `postgresql://${user}:${password}@${host}:${port}/${name}?sslmode=disable`;
}

const names = new Map();

/** The workload's `run` and `first`, as prepared statements. */
function queriesOn(client) {
  function query(template, values) {
    if (!names.has(template)) {
      names.set(template, { name: `s${names.size}`, text: template.reduce((text, part, n) => `${text}$${n}${part}`) });
    }
    return client.query({ ...names.get(template), values });
  }
  return {
    run: async (template, ...values) => (await query(template, values)).rowCount,
    first: async (template, ...values) => (await query(template, values)).rows[0],
  };
}

async function inTransaction(pool, step, order) {
  const client = await pool.connect();
  try {
    await client.query('begin');
    await step(queriesOn(client), order);
    await client.query('commit');
    client.release();
  } catch (error) {
    client.release(error);
    throw error;
  }
}

/** `durably` is the peer's way to run a step, and `together` to wait for several. A step of one statement needs no transaction around it. */
async function createOrder(order, durably, together) {
  const single = (name, database) => durably(name, () => steps[name](queriesOn(pools[database]), order));
  const several = (name) => durably(name, () => inTransaction(pools.orders, steps[name], order));
  await several('createOrder');
  await together([single('checkCustomer', 'consumer'), single('createTicket', 'kitchen')]);
  const authorized = await single('authorize', 'payment');
  if (authorized) {
    await together([single('confirmTicket', 'kitchen'), single('approveOrder', 'orders')]);
  } else {
    await single('rejectTicket', 'kitchen');
    await several('rejectOrder');
  }
}

let engine;
try {
  for (const name of DATABASES) {
    await createDatabase(name);
    // As the kit does: a plan made while a table is empty must still suit it later.
    await pools.postgres.query(`alter database ${name} set enable_seqscan = off`);
    const migrations = new URL(`services/${name}/migrations/`, import.meta.url);
    for (const file of readdirSync(migrations))
      await pools[name].query(readFileSync(new URL(file, migrations), 'utf8'));
  }
  engine = await (await import(`../peers/${peer}.js`)).start({ createOrder, createDatabase, folder, waitUntil });
  let placed = 0;
  const figures = await measure(
    {
      parts: [{ name: 'postgres', pid: postgres.pid }, { name: 'app', pid: process.pid, alone: true }, ...engine.parts],
      concurrency: engine.concurrency,
      load: (shape) => applyLoad(() => engine.run(orderNumber(++placed)), shape),
      verify: () => verifyOrders(async (database, text) => (await pools[database].query(text)).rows, placed),
    },
    JSON.parse(phases),
  );
  console.log(JSON.stringify(figures));
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
await Promise.all([engine?.stop(), ...Object.values(pools).map((pool) => pool.end())]);
await postgres.stop();
rmSync(folder, { recursive: true, force: true });
process.exit();
