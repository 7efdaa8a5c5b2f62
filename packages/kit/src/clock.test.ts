import { jest } from '@jest/globals';

jest.useFakeTimers({ now: Date.UTC(2030, 0, 1) });
const { DOUBT_MS, earliestNow, latestNow } = await import('./clock.ts');
const { newId } = await import('./new-id.ts');

const DAY = 86_400_000;
const jump = (ms) => jest.setSystemTime(Date.now() + ms);
const doubt = () => [earliestNow() - Date.now(), latestNow() - Date.now()];

afterEach(() => {
  doubt();
  jest.advanceTimersByTime(DOUBT_MS + 1);
  doubt();
});

test.each([
  [10 * DAY, [-10 * DAY, 0]],
  [-60_000, [0, 60_000]],
])('a jump of %d ms is believed only once it has lasted', (ms, meanwhile) => {
  jump(ms);
  expect(doubt()).toEqual(meanwhile);
  jest.advanceTimersByTime(DOUBT_MS - 1);
  expect(doubt()).toEqual(meanwhile);
  jest.advanceTimersByTime(2);
  expect(doubt()).toEqual([0, 0]);
});

test('a clock that comes back to the believed time is believed at once', () => {
  jump(10 * DAY);
  doubt();
  jest.advanceTimersByTime(3000);
  jump(-10 * DAY);
  expect(doubt()).toEqual([0, 0]);
});

test('IDs stay in order through a short jump forward and a step back', () => {
  const ids = [0, 0, 10 * DAY, -10 * DAY, -60_000, 0].map((ms) => (jump(ms), newId()));
  expect([...new Set(ids)].sort()).toEqual(ids);
});

test('IDs follow a clock that is put right after a long time ahead', () => {
  jump(10 * DAY);
  newId();
  jest.advanceTimersByTime(DOUBT_MS + 1);
  newId();
  jump(-10 * DAY);
  expect(parseInt(newId().slice(0, 13).replace('-', ''), 16)).toBe(Date.now());
});
