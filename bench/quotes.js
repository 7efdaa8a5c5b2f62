// Whether a quote slows down as its menu grows, and how soon a menu past the limit is refused.
import assert from 'node:assert/strict';
import { loadavg } from 'node:os';
import { EXTRA, PRICE, menuOf } from './large-menu.js';
import { percentile } from './load.js';
import { rounded } from './measure.js';
import { until, withStack } from './stack.js';

const [SMALL, LARGE] = [20, 2000];
const [WARM_UP, QUOTES, REFUSALS] = [200, 500, 7];
const FEE = 3000;
const LINES = 3;

const range = (length) => Array.from({ length }, (_, n) => n);
const median = (times) => rounded(percentile(times, 0.5), 2);

async function openStore({ api, sql }, dishes) {
  const id = `of-${dishes}`;
  assert(await api('PUT', `/stores/${id}`, { name: id, address: '1 Market Square', deliveryFee: FEE, open: true }));
  assert(await api('PUT', `/stores/${id}/menu`, menuOf(dishes)));
  // Until order has its copy, it asks the kitchen.
  await until(async () => (await sql('order', `select from menu_copies where store_id = '${id}'`)).length === dishes);
}

/** Gives the milliseconds until the whole answer had come, with the answer. */
async function timed(url, method, token, body) {
  const startedAt = performance.now();
  const response = await fetch(url, { method, headers: { authorization: `Bearer ${token}` }, body });
  const answer = await response.json();
  return { ms: performance.now() - startedAt, status: response.status, answer };
}

/** Each turn names other dishes, from all over the menu. */
async function timeQuote(url, token, dishes, turn) {
  const lines = range(LINES)
    .map((line) => ((turn * LINES + line) * 7) % dishes)
    .map((n) => ({ itemId: `dish-${n}`, options: ['size-1', `extras-${n}-2`], quantity: 1 }));
  const body = JSON.stringify({ storeId: `of-${dishes}`, lines });
  const { ms, answer } = await timed(`${url}/api/quotes`, 'POST', token, body);
  assert.deepEqual([answer.total, answer.problems], [LINES * (PRICE + 3 * EXTRA) + FEE, []]);
  return ms;
}

async function timeQuotes({ url, tokenOf }) {
  const token = await tokenOf('customer', 'bench');
  const times = { [SMALL]: [], [LARGE]: [] };
  for (const turn of range(WARM_UP + QUOTES)) {
    // They take turns at going first, so that neither always follows the other.
    for (const dishes of turn % 2 ? [SMALL, LARGE] : [LARGE, SMALL])
      times[dishes].push(await timeQuote(url, token, dishes, turn));
  }
  const [smallMenuMs, largeMenuMs] = [SMALL, LARGE].map((dishes) => median(times[dishes].slice(WARM_UP)));
  return { smallMenuMs, largeMenuMs, ratio: rounded(largeMenuMs / smallMenuMs, 2) };
}

async function timeRefusal({ url, tokenOf }, menu, expected) {
  const [token, body, times] = [await tokenOf('store', `of-${SMALL}`), JSON.stringify(menu), []];
  while (times.length < REFUSALS) {
    const { ms, status } = await timed(`${url}/api/stores/of-${SMALL}/menu`, 'PUT', token, body);
    assert.equal(status, expected);
    times.push(ms);
  }
  return median(times);
}

export const measureQuotes = ({ cdc }) =>
  withStack({ cdc }, async (stack) => {
    for (const dishes of [SMALL, LARGE]) await openStore(stack, dishes);
    return {
      ...(await timeQuotes(stack)),
      refuse4000DishesMs: await timeRefusal(stack, menuOf(4000), 413),
      refuse40000DishesMs: await timeRefusal(stack, menuOf(40_000), 413),
      // Within the limit in bytes, so it is read and parsed.
      refuseEmptyDishesMs: await timeRefusal(stack, { items: Array.from({ length: 600_000 }, () => ({})) }, 400),
      loadAverage: rounded(loadavg()[0]),
    };
  });
