import { spareCapacity } from './capacity.ts';

test.each([
  ['an idle system has room for the assumed pace', { inFlight: 0, late: 0, decided: 0 }, 2400],
  ['a few stuck orders take only their own places', { inFlight: 100, late: 100, decided: 0 }, 2300],
  ['a fast system may hold what it has lately decided', { inFlight: 5000, late: 0, decided: 9000 }, 4000],
  ['a stalled system fills up', { inFlight: 2400, late: 0, decided: 0 }, 0],
  ['many late orders close it at any pace', { inFlight: 101, late: 101, decided: 9000 }, 0],
  ['a queue that moves holds what it decides in 45 s', { inFlight: 1000, queued: 500, approvedLately: 375 }, 125],
  ['a queue that stands is taken for an outage', { inFlight: 1000, queued: 500, approvedLately: 3 }, 1400],
])('%s', (_, backlog, room) => {
  expect(spareCapacity({ late: 0, decided: 0, queued: 0, approvedLately: 0, ...backlog }, 120_000)).toBe(room);
});
