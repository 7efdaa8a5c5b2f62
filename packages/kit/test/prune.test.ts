import { prune } from '../src/background/prune.ts';
import { once } from '../src/http/idempotency.ts';
import { subscribe, timer } from '../src/index.ts';
import { eventually, noteEvents, noted, textsOf, useTestService, writeNote } from './test-service.ts';

const start = useTestService();
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

test('inbox rows go after their retention, and a younger message is still known for a duplicate', async () => {
  const { inbox, db, service } = await start({ subscriptions: [subscribe(noteEvents, { Noted: writeNote })] });
  const young = noted('b', 'young', { time: daysAgo(13).toISOString() });
  await inbox.receive([noted('a', 'old', { time: daysAgo(15).toISOString() }), young]);
  await prune.run(service);
  await inbox.receive([young]);
  expect(await db.all`select id from kit.inbox`).toEqual([{ id: JSON.parse(young.body).id }]);
  expect([await textsOf(db, 'b'), await db.all`select from kit.parked`]).toEqual([['young'], []]);
});

test('idempotency keys go after their retention, however many there are', async () => {
  const { db, service } = await start();
  await db.run`
    insert into kit.idempotency_keys (id, fingerprint, result, created_at)
    select n::text, '', '{}', case when n = 0 then ${daysAgo(6)}::timestamptz else ${daysAgo(8)} end
    from generate_series(0, 12000) as n`;
  while (await prune.run(service));
  await eventually(async () => expect(await db.all`select id from kit.idempotency_keys`).toEqual([{ id: '0' }]));
});

test('a key that is used while the clock is ten days behind is not dated by it', async () => {
  const { db } = await start();
  await db.run`update kit.prune_clock set ceiling = now() + interval '10 days 1 hour'`;
  await db.transact('k', (tx) => once(tx, { id: 'k', fingerprint: '' }, async () => 1));
  const { createdAt } = await db.one`select created_at from kit.idempotency_keys`;
  expect(createdAt.getTime()).toBeGreaterThan(daysAgo(-9.9).getTime());
});

test('a saga goes only once it has been finished for its retention', async () => {
  const { db, service } = await start();
  for (const [key, endedAt] of Object.entries({ old: daysAgo(31), recent: daysAgo(29), running: null })) {
    await db.run`
      insert into kit.sagas (id, name, version, key, data, state, history, started_at, ended_at)
      values (gen_random_uuid(), 'note', 1, ${key}, '{}', '{}', '[]', ${daysAgo(90)}, ${endedAt})`;
  }
  await prune.run(service);
  expect(await db.all`select key from kit.sagas order by key`).toEqual([{ key: 'recent' }, { key: 'running' }]);
});

test('a timer leaves no row once it has fired or been cleared', async () => {
  const alarm = timer('alarm', (tx, key) => writeNote(tx, { key, text: 'rang' }));
  const { db } = await start({ timers: [alarm] });
  await db.transact('a', async (tx) => alarm.set(tx, 'a', new Date()));
  await db.transact('b', async (tx) => alarm.set(tx, 'b', daysAgo(-1)));
  await db.transact('b', async (tx) => alarm.clear(tx, 'b'));
  await eventually(async () => expect(await textsOf(db, 'a')).toEqual(['rang']));
  expect(await db.all`select from kit.timers`).toEqual([]);
});
