import { jest } from '@jest/globals';
import { NO_LIMITS, Pacer } from './pacer.ts';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** Asks for turns, and gives the list to which each adds its name when it goes. */
function queue(pacer, gone, endpoint, count, laterMs = 0) {
  for (let n = 0; n < count; n++)
    void pacer.turn(endpoint, performance.now() + laterMs).then(() => gone.push(endpoint));
  return gone;
}
const countOf = (gone, endpoint) => gone.filter((it) => it === endpoint).length;

test('with no limits nothing waits', async () => {
  const pacer = new Pacer(NO_LIMITS);
  const gone = queue(pacer, [], 'create', 1000);
  await jest.advanceTimersByTimeAsync(0);
  expect([gone.length, pacer.room]).toEqual([1000, Infinity]);
});

test('each endpoint keeps to its limit and holds up no other, and all keep to theirs together', async () => {
  const pacer = new Pacer({ inAll: 50, perEndpoint: 20 });
  const gone = [];
  for (const endpoint of ['create', 'confirm', 'capture']) queue(pacer, gone, endpoint, 500);
  expect(pacer.room).toBe(0);
  await jest.advanceTimersByTimeAsync(10_000);
  // Ten seconds' worth, and a fifth of a second's at the start.
  for (const endpoint of ['create', 'confirm']) expect(countOf(gone, endpoint) / 10.2).toBeCloseTo(20, 0);
  expect(gone.length / 10.2).toBeCloseTo(50, 0);
});

test('a patient request lets others pass, but not for ever', async () => {
  const pacer = new Pacer({ inAll: 10, perEndpoint: 10 });
  const gone = queue(pacer, queue(pacer, [], 'checkout', 20), 'audit', 1, 5000);
  for (let second = 0; second < 10; second++) {
    queue(pacer, gone, 'checkout', 10);
    await jest.advanceTimersByTimeAsync(1000);
  }
  expect(gone.indexOf('audit')).toBe(70);
});

test('an endpoint that has been slowed to a crawl leaves room for the others', async () => {
  const pacer = new Pacer({ inAll: 75, perEndpoint: 25 });
  for (let n = 0; n < 30; n++) {
    for (const wasRefused of [false, true]) pacer.noteAnswer('refund', wasRefused);
    await jest.advanceTimersByTimeAsync(300);
    pacer.noteAnswer('refund', false);
  }
  queue(pacer, [], 'refund', 200);
  expect(pacer.room).toBeGreaterThan(40);
});

test.each([5, 25, 100])('a limit of %i that nobody has set is found, and most of it is used', async (limit) => {
  const pacer = new Pacer(NO_LIMITS);
  let [tokens, at, taken, refused] = [limit, performance.now(), 0, 0];
  async function send() {
    for (const rank = performance.now(); ; refused++) {
      await pacer.turn('create', rank);
      await new Promise((resolve) => setTimeout(resolve, 20));
      [tokens, at] = [Math.min(limit, tokens + ((performance.now() - at) / 1000) * limit), performance.now()];
      pacer.noteAnswer('create', tokens < 1);
      if (tokens >= 1) break;
    }
    [tokens, taken] = [tokens - 1, taken + 1];
  }
  for (let second = 0; second < 60; second++) {
    for (let n = 3 * limit; n > 0; n--) void send();
    await jest.advanceTimersByTimeAsync(1000);
  }
  expect(taken).toBeGreaterThan(0.9 * 60 * limit);
  expect(refused).toBeLessThan(0.5 * taken);
});
