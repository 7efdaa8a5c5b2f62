// The whole product, from a checkout over HTTP to APPROVED, with the sandbox as the card processor.
import assert from 'node:assert/strict';
import { applyLoad } from '../load.js';
import { measure } from '../measure.js';
import { until, withStack } from '../stack.js';
import { orderSoldOut, placeOrder, watchOrders } from './checkout.js';
import { SOLD_OUT, STOCK, openMarket } from './market.js';

/** Throws unless every order is approved, with its stock taken, a ticket on offer and a hold on the card. */
async function verifyOrders({ sql }, placed, since) {
  const count = async (service, from) => Number((await sql(service, `select count(*) from ${from}`))[0].count);
  const mine = (column) => `${column} >= '${since}'`;
  assert.equal(await count('order', `orders where ${mine('id')}`), placed);
  assert.equal(await count('order', `orders where ${mine('id')} and state = 'APPROVED'`), placed);
  assert.equal(await count('kitchen', `tickets where ${mine('order_id')} and state = 'AWAITING_ACCEPTANCE'`), placed);
  const held = `payment #>> '{authorizations,0,intent,status}' = 'held'`;
  assert.equal(await count('payment', `payments where ${mine('order_id')} and ${held}`), placed);
  const [{ taken }] = await sql(
    'order',
    `select sum(${STOCK} - available)::int as taken from stock where item_id <> '${SOLD_OUT}'`,
  );
  assert.equal(taken, placed);
  return placed;
}

/** Waits for the services that only follow an order, so that their work counts too. */
async function caughtUp({ sql }, placed, since) {
  const has = async (service, from) =>
    Number((await sql(service, `select count(*) from ${from} and order_id >= '${since}'`))[0].count) === placed;
  await until(() =>
    has('backoffice', `orders where state = 'APPROVED' and payment = 'AUTHORIZED' and cooking is not null`),
  );
  await until(() => has('settlement', 'settlements where order_version > 1'));
}

/** Runs `action` with an engine, as `measure` takes it, on a new stack. */
export const withProduct = ({ cdc, checkout, concurrency = 1024 }, action) =>
  // No store accepts, and the tickets must not expire during a run.
  withStack({ cdc, checkout, settings: { TIFFIN_ACCEPT_TIMEOUT: '1d' } }, async (stack) => {
    const orderNumber = await openMarket(stack);
    const client = await stack.connect('order');
    await client.query('set enable_seqscan = off');
    const decided = watchOrders(client);
    let [placed, first] = [0, undefined];
    async function one({ hot, soldOut }) {
      const order = orderNumber(placed++, hot);
      // One refusal to nine orders. Only the orders count towards the rate.
      if (soldOut && placed % 9 === 0) await orderSoldOut(stack.url, order);
      const id = await placeOrder(stack.url, order);
      if (!(first < id)) first = id;
      await decided(id);
    }
    const engine = {
      parts: [...stack.parts, { name: 'load', pid: process.pid, alone: true }],
      concurrency,
      one: () => one({}),
      async load(shape) {
        const startedAt = performance.now();
        const report = await applyLoad(() => one(shape), shape);
        await caughtUp(stack, placed, first);
        return { ...report, seconds: (performance.now() - startedAt) / 1000 };
      },
      verify: () => verifyOrders(stack, placed, first),
    };
    return action(engine, stack).finally(() => client.end());
  });

/** The variants run on the same stack, right after the plain load, and are given as a percentage of its rate. */
export const measureProduct = ({ variants, soldOut, ...options }) =>
  withProduct(options, async (engine, stack) => {
    const figures = await measure(engine, options);
    if (!variants && !soldOut) return figures;
    async function percentWith(change) {
      const { count, seconds } = await engine.load({
        concurrency: engine.concurrency,
        seconds: options.seconds,
        ...change,
      });
      return Math.round((100 * count) / seconds / figures.perSecond);
    }
    const soldOutPercent = await percentWith({ soldOut: true });
    if (!variants) return { ...figures, soldOutPercent, verified: await engine.verify() };
    const hotItemPercent = await percentWith({ hot: true });
    await stack.sandbox('faults', { delayMs: 300 });
    const slowCardPercent = await percentWith({});
    return { ...figures, soldOutPercent, hotItemPercent, slowCardPercent, verified: await engine.verify() };
  });
