// Offers checkout three times its capacity, and watches each process's memory.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { until, withStack } from './stack.js';

/** With 100 undecided orders each, the customers can hold far more than checkout lets in. */
const [STORES, CUSTOMERS] = [20, 500];
/** Requests with no answer yet. One that is due beyond this is counted, and not sent. */
const MAX_OPEN = 2000;

const agent = new http.Agent({ keepAlive: true, maxFreeSockets: MAX_OPEN });

/** Opens the stores, and gives a function that places an order and gives the answer's status. */
async function openStores({ api, url, tokenOf }) {
  const shops = [];
  for (let n = 0; n < STORES; n++) {
    const storeId = `store-${n}`;
    await api('PUT', `/stores/${storeId}`, { name: storeId, address: '1 Market Square', deliveryFee: 0, open: true });
    await api('PUT', `/stores/${storeId}/menu`, { items: [{ id: 'rice', name: 'Rice', price: 10_000 }] });
  }
  for (let n = 0; n < CUSTOMERS; n++) {
    const [storeId, consumerId] = [`store-${n % STORES}`, `customer-${n}`];
    await api('PUT', `/consumers/${consumerId}`, { name: consumerId });
    const order = { storeId, lines: [{ itemId: 'rice', quantity: 1 }], address: 'Home', paymentMethod: 'pm_card_visa' };
    shops.push({ body: JSON.stringify(order), authorization: `Bearer ${await tokenOf('customer', consumerId)}` });
  }
  let turn = 0;
  return () =>
    new Promise((resolve) => {
      const { body, authorization } = shops[turn++ % CUSTOMERS];
      const headers = { authorization, 'idempotency-key': randomUUID() };
      http
        .request(`${url}/api/orders`, { method: 'POST', agent, headers }, (answer) =>
          resolve(answer.resume().statusCode),
        )
        .on('error', () => resolve('failed'))
        .end(body);
    });
}

const drained = ({ sql }) =>
  until(async () => (await sql('order', 'select from kit.sagas where ended_at is null limit 1')).length === 0);

/** Orders approved a second, when 64 clients place them as fast as they are answered. */
async function capacityOf(stack, place, seconds) {
  const startedAt = Date.now();
  let accepted = 0;
  async function client() {
    while (Date.now() < startedAt + seconds * 1000) {
      if ((await place()) === 202) accepted++;
      else await sleep(250);
    }
  }
  await Promise.all(Array.from({ length: 64 }, client));
  await drained(stack);
  return accepted / ((Date.now() - startedAt) / 1000);
}

/** Sends at the rate whatever the answers, and counts them by status. */
async function offer(place, perSecond, seconds) {
  const [startedAt, open, answers] = [Date.now(), new Set(), {}];
  const count = (status) => (answers[status] = (answers[status] ?? 0) + 1);
  for (let sent = 0; Date.now() < startedAt + seconds * 1000; await sleep(5)) {
    for (const due = ((Date.now() - startedAt) / 1000) * perSecond; sent < due; sent++) {
      if (open.size >= MAX_OPEN) count('unsent');
      else {
        const request = place().then((status) => count(status) && open.delete(request));
        open.add(request);
      }
    }
  }
  await Promise.all(open);
  return answers;
}

/** Each part's resident megabytes, at seven times. For PostgreSQL that is the parent process alone. */
async function watchMemory({ parts }, seconds) {
  const megabytes = (pid) => Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024);
  const memory = {};
  for (let n = 0; n <= 6; n++) {
    if (n > 0) await sleep((seconds * 1000) / 6);
    for (const { name, pid } of parts) (memory[name] ??= {})[`${Math.round((seconds * n) / 6)} s`] = megabytes(pid);
  }
  return memory;
}

async function overload(stack, { seconds, processorLimit: limit = 0 }) {
  const place = await openStores(stack);
  await capacityOf(stack, place, 5);
  const capacity = limit || (await capacityOf(stack, place, 10));
  await stack.sandbox('faults', { requestsPerSecond: limit });
  console.log(`Capacity: ${Math.round(capacity)} orders a second. Offering three times that for ${seconds} s.`);

  const since = new Date().toISOString();
  const [answers, memory] = await Promise.all([offer(place, 3 * capacity, seconds), watchMemory(stack, seconds)]);
  await drained(stack);
  const elapsed = (Date.now() - Date.parse(since)) / 1000;
  const outcomes = await stack.sql(
    'order',
    `select state, reason, count(*)::int as orders from orders where placed_at >= '${since}' group by 1, 2`,
  );
  const { 202: accepted = 0, 503: shed = 0, unsent = 0, ...other } = answers;
  const stored = outcomes.reduce((sum, { orders }) => sum + orders, 0);
  const approved = outcomes.find(({ state }) => state === 'APPROVED')?.orders ?? 0;
  console.log(`Accepted ${accepted} (${stored} stored), shed ${shed}, other answers ${JSON.stringify(other)}.`);
  console.log(`Not sent, with ${MAX_OPEN} requests unanswered: ${unsent}.`);
  console.log(
    `APPROVED: ${((100 * approved) / stored).toFixed(2)}% of those accepted, and ${(approved / elapsed).toFixed(1)} a second.`,
  );
  console.table(outcomes);
  console.log('Resident memory, in MB:');
  console.table(memory);
  if (!(approved >= 0.99 * stored && stored >= accepted)) process.exitCode = 1;
}

export const measureOverload = ({ cdc, stepTimeout, ...options }) =>
  withStack({ cdc, settings: { TIFFIN_STEP_TIMEOUT: stepTimeout } }, (stack) => overload(stack, options)).finally(() =>
    agent.destroy(),
  );
