import { rateLimit, tokenBuckets } from './rate-limit.ts';

const allowed = (take, name, nowMs) =>
  Array.from({ length: 2000 }, () => take(name, nowMs)).filter((wait) => !wait).length;

test("a bucket holds five seconds' worth, and refills at the rate", () => {
  const take = tokenBuckets(10);
  expect(allowed(take, 'a', 0)).toBe(50);
  expect(take('a', 0)).toBe(0.1);
  expect(allowed(take, 'b', 0)).toBe(50);
  expect(allowed(take, 'a', 1000)).toBe(10);
  expect(allowed(take, 'a', 3_600_000)).toBe(50);
});

test('the caller who has been idle longest is forgotten', () => {
  const take = tokenBuckets(1);
  allowed(take, 'a', 0);
  for (let n = 0; n < 50_000; n++) take(String(n), 0);
  expect(take('a', 0)).toBe(0);
});

test('the limit is 200 by default, 0 turns it off, and nonsense is named', () => {
  expect(allowed(rateLimit({ env: {} }), 'a', 0)).toBe(1000);
  expect(rateLimit({ env: { TIFFIN_RATE_LIMIT: '0' } })).toBeUndefined();
  expect(() => rateLimit({ env: { TIFFIN_RATE_LIMIT: '-1' } })).toThrow('TIFFIN_RATE_LIMIT');
});
