import { z } from 'zod';
import { outsideCall, readTogether, storedJson } from '../src/index.ts';
import { eventually, textsOf, useTestService, writeNote } from './test-service.ts';

const start = useTestService();
const HOUR = 3_600_000;

async function startWith(perform, settings?) {
  const call = outsideCall('tell', {
    input: storedJson('news', z.object({ key: z.string() })),
    perform,
    record: (tx, { key }) => writeNote(tx, { key, text: 'done' }),
    bestEffort: {
      retryAfterMs: [HOUR, 2 * HOUR],
      lane: ({ key }) => key[0],
      failed: (tx, { key }, { nextAt }) => writeNote(tx, { key, text: nextAt ? 'failed' : 'given up' }),
    },
  });
  const replica = await start({ calls: [call] }, settings);
  const request = (...keys) =>
    replica.db.transact(keys, async (tx) => keys.forEach((key) => call.request(tx, key, { key })));
  const has = (key, ...texts) => eventually(async () => expect(await textsOf(replica.db, key)).toEqual(texts));
  return { ...replica, call, request, has };
}

test('a failing call keeps to its schedule, holds up nothing, troubles no operator, and is given up', async () => {
  const { as, clock, db, call, request, has } = await startWith(async ({ key }) => {
    if (key === 'a1') throw new Error('down');
  });
  await request('a1', 'a2');
  await has('a2', 'done');
  await clock.advance('50m');
  expect(await textsOf(db, 'a1')).toEqual(['failed']);
  await clock.advance('11m');
  expect(await textsOf(db, 'a1')).toEqual(['failed', 'failed']);
  expect((await as('operator').get('/api/outside-calls/notes')).items).toEqual([]);
  expect((await as('operator').get('/api/pipeline/notes')).overdue).toEqual([]);
  await clock.advance('2h');
  expect([await textsOf(db, 'a1'), await call.isPending(db, 'a1')]).toEqual([['failed', 'failed', 'given up'], false]);
});

test('a call whose input cannot be read keeps to its schedule too', async () => {
  const { clock, db, call, request, has } = await startWith(() => Promise.reject(new Error('down')));
  await request('a1');
  await has('a1', 'failed');
  await db.run`update kit.outside_calls set input = '{}'`;
  await clock.advance('61m');
  expect(await call.isPending(db, 'a1')).toBe(true);
  await clock.advance('2h');
  expect(await call.isPending(db, 'a1')).toBe(false);
});

test('a lane takes one worker, and lanes that fail leave half of the workers to the rest', async () => {
  const hanging = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const { request, has } = await startWith(
    async ({ key }) => {
      if (key.endsWith('0')) throw new Error('down');
      if (key === 'z1') return;
      hanging.push(key);
      await released;
    },
    { TIFFIN_CALL_CONCURRENCY: '4' },
  );
  const lanes = ['a', 'b', 'c', 'd', 'e'];
  try {
    await request(...lanes.map((lane) => `${lane}0`));
    for (const lane of lanes) await has(`${lane}0`, 'failed');
    await request(...lanes.flatMap((lane) => [`${lane}1`, `${lane}2`]));
    await eventually(() => expect(hanging).toHaveLength(2));
    await request('z1');
    await has('z1', 'done');
    expect(hanging).toEqual([expect.stringMatching(/1$/), expect.stringMatching(/1$/)]);
  } finally {
    release();
  }
  for (const lane of lanes) await has(`${lane}2`, 'done');
});

test('a wait that a clock set days ahead is started again, and only a best-effort call can be canceled', async () => {
  const { clock, db, call, request, has } = await startWith(() => Promise.reject(new Error('down')));
  await request('a1');
  await has('a1', 'failed');
  await db.run`update kit.outside_calls set due_at = due_at + interval '10 days'`;
  await clock.advance('1m');
  await clock.advance('10s');
  expect(await textsOf(db, 'a1')).toEqual(['failed', 'failed']);

  await db.transact('a1', (tx) => call.cancel(tx, 'a1'));
  expect(await call.isPending(db, 'a1')).toBe(false);
  const pay = outsideCall('pay', { perform: async () => {}, record: async () => {} });
  await expect(db.transact('a1', (tx) => pay.cancel(tx, 'a1'))).rejects.toThrow('until its outcome is known');
});

test("one statement answers a read for all of a batch's handlers", async () => {
  const { db } = await start();
  const asked = [];
  const doubled = readTogether(async (queries, numbers) => {
    asked.push(numbers);
    return (await queries.all`select 2 * n as n from unnest(${numbers}::int[]) as n`).map(({ n }) => n);
  });
  const answers = await db.transact('a', (tx) => Promise.all([1, 2, 3].map((n) => doubled(tx, n))));
  expect([answers, asked]).toEqual([[2, 4, 6], [[1, 2, 3]]]);
});
