import { Gaps, RESEND_MARK } from './gaps.ts';

const record = (offset, value = `m${offset}`) => ({ offset: String(offset), key: value ? 'k' : RESEND_MARK, value });

test('after a reset, what lies before the mark is never applied, even when its batch comes twice', async () => {
  const gaps = new Gaps({}, 'group', () => {});
  const offered = [];
  const read = (messages, stored) =>
    gaps.read(
      { topic: 't', partition: 0, messages },
      async (given) => offered.push(given.map((it) => it.value)) && stored,
    );
  const offsets = { topics: [{ topic: 't', partitions: [{ partition: 0, offset: '9' }] }] };

  gaps.outOfRange('t', 0);
  await read([record(5)], true);
  await read([record(6), record(7, null), record(8)], false);
  expect(gaps.storable(offsets)).toEqual({ topics: [] });
  await read([record(6), record(7, null), record(8)], true);
  await read([record(9)], true);
  expect([offered, gaps.storable(offsets)]).toEqual([[['m8'], ['m8'], ['m9']], offsets]);
});
