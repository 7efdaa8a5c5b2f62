// How long one customer waits for APPROVED: alone, among 20 orders a second, and while another store saves large menus.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile } from '../load.js';
import { rounded } from '../measure.js';
import { menuOf } from '../large-menu.js';
import { withCpu } from '../usage.js';
import { withProduct } from './on-product.js';

const [WARM_UP_SECONDS, SAMPLES, BUSY_SECONDS, IDLE_SECONDS] = [10, 60, 8, 5];
const [SAVES, DISHES] = [15, 3000];

/** One order at a time. The pauses vary, so that no order keeps step with a poll. */
async function waits({ one }, isEnough) {
  const times = [];
  while (!isEnough(times)) {
    await sleep(30 + Math.random() * 70);
    const startedAt = performance.now();
    await one();
    times.push(performance.now() - startedAt);
  }
  return times;
}

const median = (times) => rounded(percentile(times, 0.5));

export const measureWait = (options) =>
  withProduct(options, async (engine) => {
    await engine.load({ concurrency: 256, seconds: WARM_UP_SECONDS });
    const alone = await waits(engine, ({ length }) => length === SAMPLES);
    const busy = await engine.load({ rate: 20, seconds: BUSY_SECONDS });
    const { cpuMs } = await withCpu(engine.parts, () => sleep(IDLE_SECONDS * 1000));
    const idleCores = Object.values(cpuMs).reduce((sum, ms) => sum + ms, 0) / 1000 / IDLE_SECONDS;
    return {
      aloneMs: median(alone),
      at20Ms: rounded(busy.p50Ms),
      idleCores: rounded(idleCores, 2),
      verified: await engine.verify(),
    };
  });

export const measureMenuBurst = (options) =>
  withProduct(options, async (engine, { api, tokenOf, url }) => {
    assert(
      await api('PUT', '/stores/large', { name: 'Large', address: '1 Market Square', deliveryFee: 0, open: true }),
    );
    const headers = { authorization: `Bearer ${await tokenOf('store', 'large')}` };
    // Each save changes every price.
    const bodies = Array.from({ length: SAVES }, (_, n) => Buffer.from(JSON.stringify(menuOf(DISHES, 10_000 + n))));
    async function save(body) {
      const response = await fetch(`${url}/api/stores/large/menu`, { method: 'PUT', headers, body });
      await response.arrayBuffer();
      return response.status;
    }
    await engine.load({ concurrency: 256, seconds: WARM_UP_SECONDS });
    const usual = await waits(engine, ({ length }) => length === SAMPLES);
    const startedAt = performance.now();
    let statuses;
    const [during] = await Promise.all([
      waits(engine, () => statuses),
      Promise.all(bodies.map(save)).then((all) => (statuses = all)),
    ]);
    return {
      menuMb: rounded(bodies[0].length / 2 ** 20),
      saved: statuses.filter((status) => status === 200).length,
      burstSeconds: rounded((performance.now() - startedAt) / 1000),
      usualMs: median(usual),
      duringMs: median(during),
      duringMeanMs: rounded(during.reduce((sum, ms) => sum + ms) / during.length),
      duringP90Ms: rounded(percentile(during, 0.9)),
      duringLongestMs: rounded(Math.max(...during)),
    };
  });
