// How soon a store's webhook arrives, with and without 50 other stores whose receivers hang and have a backlog.
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { Webhook } from 'standardwebhooks';
import { percentile } from './load.js';
import { mapValues, rounded } from './measure.js';
import { until, withStack } from './stack.js';

const [DEAD, BACKLOG] = [50, 20];
/** The two cases take turns, so that a machine whose load drifts slows both alike. */
const [ROUNDS, SAMPLES] = [8, 100];

const range = (length) => Array.from({ length }, (_, n) => n);

async function listening(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}` });
}

/** A store with one accepted ticket. Each call of `delay` then makes one event. */
async function openStore({ api }, storeId) {
  const path = `/stores/${storeId}`;
  assert(await api('PUT', path, { name: 'Deli', address: '1 Market Square', deliveryFee: 3000, open: true }));
  assert(await api('PUT', `${path}/menu`, { items: [{ id: 'rice', name: 'Rice', price: 10_000 }] }));
  assert(await api('PUT', `/consumers/${storeId}`, { name: 'Customer' }));
  const basket = { lines: [{ itemId: 'rice', quantity: 1 }], address: '2 Test Street', paymentMethod: 'pm_card_visa' };
  const { id } = await until(() => api('POST', '/orders', { ...basket, storeId, consumerId: storeId }));
  await until(() => api('POST', `/tickets/${id}/accept`, { readyInMinutes: 10 }));
  return {
    hook: (url) => api('POST', `${path}/webhooks`, { url }),
    delay: async () => assert(await api('POST', `/tickets/${id}/delay`, { readyInMinutes: 20 })),
  };
}

const count = async ({ sql }, rows) => Number((await sql('notification', `select count(*) from ${rows}`))[0].count);

async function compare(stack, live, dead, arrivals) {
  const store = await openStore(stack, 'live');
  const others = await pLimit(16).map(range(DEAD), (n) => openStore(stack, `dead${n}`));
  const verifier = new Webhook((await store.hook(live.url)).secret);

  /** The milliseconds from asking the kitchen for a change until its webhook is here. */
  async function sample() {
    // This one queues behind whatever the other stores have just done.
    await Promise.all([once(arrivals, 'ticket.delayed'), store.delay()]);
    const times = [];
    while (times.length < SAMPLES) {
      const startedAt = performance.now();
      const [[{ at, body, headers }]] = await Promise.all([once(arrivals, 'ticket.delayed'), store.delay()]);
      verifier.verify(body, headers);
      times.push(at - startedAt);
    }
    return times;
  }

  /** The other stores do the same work in both cases. */
  async function keepOthersBusy() {
    for (const _ of range(BACKLOG)) await Promise.all(others.map((other) => other.delay()));
  }

  async function sampleBesideDead() {
    for (const other of others) assert(await other.hook(dead.url));
    await keepOthersBusy();
    const pending = "webhook_deliveries where state = 'pending'";
    await until(async () => (await count(stack, pending)) >= DEAD * BACKLOG && dead.hanging >= DEAD);
    const times = await sample();
    assert((await count(stack, pending)) >= DEAD * BACKLOG);
    await stack.sql('notification', "delete from webhooks where store_id <> 'live'");
    dead.closeAllConnections();
    await until(async () => (await count(stack, 'kit.outside_calls')) === 0);
    return times;
  }

  await sample();
  const times = { without: [], with: [] };
  for (const _ of range(ROUNDS)) {
    times.with.push(await sampleBesideDead());
    await keepOthersBusy();
    times.without.push(await sample());
  }
  return mapValues(times, (turns) => {
    const medians = turns.map((turn) => rounded(percentile(turn, 0.5)));
    return {
      p50Ms: rounded(percentile(turns.flat(), 0.5)),
      p99Ms: rounded(percentile(turns.flat(), 0.99)),
      fastestTurnMs: Math.min(...medians),
      slowestTurnMs: Math.max(...medians),
    };
  });
}

export async function measureWebhooks({ cdc }) {
  const arrivals = new EventEmitter();
  const live = await listening(async (request, response) => {
    const body = await text(request);
    response.end();
    arrivals.emit(JSON.parse(body).type, { at: performance.now(), body, headers: request.headers });
  });
  const dead = await listening((_, response) => {
    dead.hanging++;
    response.on('close', () => dead.hanging--);
  });
  dead.hanging = 0;
  const settings = { TIFFIN_WEBHOOK_ALLOW: '127.0.0.1' };
  try {
    return await withStack({ cdc, settings }, (stack) => compare(stack, live, dead, arrivals));
  } finally {
    for (const server of [live, dead]) server.close().closeAllConnections();
  }
}
