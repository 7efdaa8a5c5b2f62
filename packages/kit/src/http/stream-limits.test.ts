import { makeRoom } from './stream-limits.ts';

const LIMITS = { inAll: 10, perOwner: 2 };
const [old, young] = [{ openedAt: 0 }, { openedAt: 57_000 }];
const room = (inAll, ...ofOwner) => makeRoom(LIMITS, { inAll, ofOwner }, 60_000);
const refusal = (status, retryAfterSeconds) =>
  expect.objectContaining({ status, code: 'too_many_streams', extras: { retryAfterSeconds } });

test('no stream ends while there is room', () => {
  expect(room(9, old)).toBeUndefined();
});

test("an owner's oldest stream gives way to its new one, at either limit", () => {
  expect(room(2, old, young)).toBe(old);
  expect(room(10, old)).toBe(old);
});

test('an owner whose streams are all new is told when one will give way', () => {
  expect(() => room(2, young, young)).toThrow(refusal(429, 7));
});

test("a full replica ends no other owner's stream", () => {
  expect(() => room(10)).toThrow(refusal(503, 10));
});
