import { z } from 'zod';
import { command, commands, describeExploration, explore, exploreAsync, LATER, saga } from '../index.ts';

const step = (refusals) => command(z.object({ id: z.string() }), ({ id }) => id, refusals);
const shop = commands('shop', { Release: step(), Ship: step() });
const bank = commands('bank', { Charge: step(['declined']) });
const sale = saga('sale', { version: 1 })
  .begin('reserve', { undo: shop.Release })
  .pivot('charge', bank.Charge)
  .retriable('ship', shop.Ship);

const addOne = (name) => (move) => {
  move.state[name]++;
};

/** `wrap` is given each of the shop's command handlers. */
function model(wrap = (handler) => handler, release = addOne('stock')) {
  function buy(move) {
    move.state.stock--;
    return move.startSaga('sale', 'first', { id: 'a' });
  }
  const Charge = (move) => (move.choose('good', 'bad') === 'bad' ? { refuse: 'declined' } : addOne('paid')(move));
  return {
    participants: {
      shop: {
        state: { stock: 1, shipped: 0 },
        sagas: [sale],
        commands: { Release: wrap(release), Ship: wrap(addOne('shipped')) },
        actions: { 'someone buys': { run: buy } },
      },
      bank: { state: { paid: 0 }, commands: { Charge } },
    },
    atRest: { 'what is gone was paid for': (all) => all.shop.stock + all.bank.paid === 1 },
  };
}

const waiting =
  (handler) =>
  async (...given) => {
    await new Promise(setImmediate);
    return handler(...given);
  };

test('explore answers at once, with the endings of no sale, a sale and a declined card', () => {
  const { broken, endings } = explore(model());
  expect([broken, endings]).toEqual([
    undefined,
    [
      { shop: { stock: 1, shipped: 0 }, bank: { paid: 0 } },
      { shop: { stock: 0, shipped: 1 }, bank: { paid: 1 } },
      { shop: { stock: 1, shipped: 0 }, bank: { paid: 0 } },
    ],
  ]);
});

test('it gives the shortest way to a broken invariant', () => {
  expect(describeExploration(explore(model(undefined, () => {}))).split('\n')).toEqual([
    'Not true: what is gone was paid for',
    '   1. shop: someone buys',
    '   2. bank: gets Charge ["bad"]',
    '   3. shop: gets the reply to run charge (declined)',
  ]);
});

test('handlers that wait need exploreAsync, and give the same result', async () => {
  expect(await exploreAsync(model(waiting))).toEqual(explore(model()));
  expect(() => explore(model(waiting))).toThrow('needs exploreAsync');
});

test('a handler that rejects breaks the model', async () => {
  function fail() {
    throw new Error('no row');
  }
  const { broken } = await exploreAsync(model(waiting, fail));
  expect(broken.invariant).toMatch(/^no handler throws .*no row/);
});

test('a saga that would stop the next version from starting breaks the model', () => {
  const { Mail } = commands('shop', { Mail: command(z.object({ email: z.string() }), ({ email }) => email) });
  const mailing = model();
  mailing.participants.shop.sagas = [sale.retriable('mail', Mail)];
  expect(describeExploration(explore(mailing)).split('\n')).toEqual([
    expect.stringMatching(/A deploy would be refused for sale: .*Mail needs email/),
    '   1. shop: someone buys',
  ]);
});

test('a discarded move leaves nothing behind', () => {
  function run(move) {
    move.state.count = move.choose(1, 2);
    if (move.state.count === 1) move.discard();
  }
  const { endings } = explore({ participants: { one: { state: { count: 0 }, actions: { set: { run } } } } });
  expect(endings.map(({ one }) => one.count)).toEqual([0, 2]);
});

test('a state that it could not tell from another is refused', () => {
  expect(() => explore({ participants: { one: { state: { holds: new Set() } } } })).toThrow('not a Set or a Map');
});

test('of two silent steps, it can blame the second if its own timeout is shorter than the default', () => {
  const failed = z.object({ id: z.string(), failure: z.object({ step: z.string() }) });
  const desk = commands('desk', { Fail: command(failed, ({ id }) => id), Pay: step() });
  const far = commands('far', { Slow: step(), Quick: step() });
  const pair = saga('pair', { version: 1 })
    .begin('open', { undo: desk.Fail })
    .step('slow', far.Slow)
    .alongside('quick', far.Quick, { timeout: '30s' })
    .pivot('pay', desk.Pay);
  const Fail = (move, { failure }) => void (move.state.blamed = failure.step);
  const start = { run: (move) => move.startSaga('pair', 'first', { id: 'a' }) };
  const { endings } = explore({
    participants: {
      desk: { state: {}, sagas: [pair], commands: { Fail, Pay() {} }, actions: { start } },
      far: { state: {}, commands: { Slow: () => LATER, Quick: () => LATER } },
    },
  });
  expect(endings.map((all) => all.desk.blamed)).toEqual([undefined, 'quick']);
});
