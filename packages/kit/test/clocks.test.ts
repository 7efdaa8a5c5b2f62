import { createRequire } from 'node:module';
import { z } from 'zod';
import { prune } from '../src/background/prune.ts';
import { fireDueTimers } from '../src/background/timers.ts';
import { DOUBT_MS, earliestNow } from '../src/clock.ts';
import { command, commands, copyTable, freshnessOf, outsideCall, saga, serve } from '../src/index.ts';
import { loadKafkajs, startSaga, subscribe, timer } from '../src/index.ts';
import { answer, eventually, noteEvents, noted, phasesOf, takeSent, textsOf } from './test-service.ts';
import { useTestService, writeNote } from './test-service.ts';

const start = useTestService();
const TEN_DAYS = 10 * 86_400_000;

const withClockOf = (databases) => async (definition, settings) => {
  const replica = await start(definition, settings);
  return { ...replica, shift: (ms) => replica.clock.skew(ms, { databases }) };
};
const [inProcess, onOneMachine] = [withClockOf(false), withClockOf(true)];

const notes = subscribe(noteEvents, { Noted: writeNote });
const alarm = timer('alarm', (tx, key) => writeNote(tx, { key, text: 'rang' }));
const setAlarm = ({ db }, key, ms) => db.transact(key, async (tx) => alarm.set(tx, key, new Date(Date.now() + ms)));
const hasNote = ({ db }, key, text) => eventually(async () => expect(await textsOf(db, key)).toEqual([text]));

const fields = [z.object({ key: z.string() }), ({ key }) => key];
const own = commands('notes', { Drop: command(...fields) });
const { Book, Pay } = commands('other', { Book: command(...fields, ['no']), Pay: command(...fields, ['no']) });
const trip = saga('trip', { version: 1 })
  .begin('open', { undo: own.Drop })
  .step('book', Book)
  .step('insure', Book)
  .pivot('pay', Pay);
const withSaga = { sagas: [trip], commands: serve(own, { Drop: async () => {} }) };
const startTrip = ({ db }, key) => db.transact(key, (tx) => startSaga(tx, trip, { key, data: { key } }));

test('a job keeps its pace after a jump forward and a step back', async () => {
  const runs = [];
  const { clock } = await start({ jobs: [{ name: 'count', everyMs: 20, run: async () => void runs.push('run') }] });
  for (const ms of [TEN_DAYS, 0, -TEN_DAYS]) {
    await clock.skew(ms);
    runs.length = 0;
    await eventually(() => expect(runs.length).toBeGreaterThan(2));
  }
});

describe.each([
  ["the process's clock", inProcess],
  ["the machine's clock", onOneMachine],
])('when %s is ten days ahead for a moment', (_, startReplica) => {
  test('earlier timers are not hurried, and those set meanwhile keep their wait', async () => {
    const replica = await startReplica({ timers: [alarm] });
    await setAlarm(replica, 'before', 600_000);
    await replica.shift(TEN_DAYS);
    await setAlarm(replica, 'at once', 0);
    await hasNote(replica, 'at once', 'rang');
    await fireDueTimers(replica.service, [alarm]);
    await Promise.all([setAlarm(replica, 'soon', 1000), setAlarm(replica, 'later', 600_000)]);
    await replica.shift(0);
    await hasNote(replica, 'soon', 'rang');
    const left = await replica.db.all`
      select id, round(extract(epoch from fire_at - now()) / 120) * 2 as minutes from kit.timers order by id`;
    expect(left.map(({ id, minutes }) => [id, Number(minutes)])).toEqual([
      ['before', 10],
      ['later', 10],
    ]);
  });

  test('sagas that began a step meanwhile still time out', async () => {
    const replica = await startReplica(withSaga, { TIFFIN_STEP_TIMEOUT: '1s' });
    await startTrip(replica, 'earlier');
    await replica.shift(TEN_DAYS);
    await Promise.all([answer(replica, 'earlier'), startTrip(replica, 'meanwhile')]);
    await replica.shift(0);
    for (const key of ['earlier', 'meanwhile'])
      await eventually(async () => expect(await phasesOf(replica, key)).toEqual(['compensated']));
  });

  test('a message and a call that failed meanwhile are tried again, and the call is not dated ahead', async () => {
    let [failing, tried] = [true, false];
    const call = outsideCall('call', {
      async perform(_, { requestedAt }) {
        tried = true;
        if (failing) throw new Error('no answer');
        return requestedAt <= new Date() ? 'past' : 'ahead';
      },
      record: (tx, _, text) => writeNote(tx, { key: 'call', text }),
    });
    const fragile = subscribe(noteEvents, {
      Noted: (tx, note) => (failing ? Promise.reject(new Error('not now')) : writeNote(tx, note)),
    });
    const replica = await startReplica({ calls: [call], subscriptions: [fragile] }, { TIFFIN_RETRY_DELAY: '2s' });
    await replica.shift(TEN_DAYS);
    await replica.inbox.receive([noted('message', 'applied')]);
    await replica.db.transact('call', async (tx) => call.request(tx, 'call', {}));
    await eventually(() => expect(tried).toBe(true));
    await replica.shift(0);
    failing = false;
    await hasNote(replica, 'message', 'applied');
    await hasNote(replica, 'call', 'past');
  });
});

test.each([
  ["the process's clock", inProcess],
  ["the machine's clock", onOneMachine],
])('nothing young is pruned while %s has long been a month ahead', async (_, startReplica) => {
  const { db, inbox, service, shift, clock } = await startReplica({ subscriptions: [notes] });
  const [late, applied] = [noted('b', 'late'), noted('a', 'once')];
  await inbox.receive([applied]);
  await db.run`insert into kit.idempotency_keys (id, fingerprint, result) values ('key', '', '{}')`;
  await shift(4 * TEN_DAYS);
  await clock.advance(DOUBT_MS + 1000);
  expect(Date.now() - earliestNow()).toBeLessThan(1000);
  for (let pass = 0; pass < 3; pass++) await prune.run(service);
  await shift(0);
  await inbox.receive([applied, late]);
  expect([await textsOf(db, 'a'), await textsOf(db, 'b')]).toEqual([['once'], ['late']]);
  expect(await db.all`select id from kit.idempotency_keys`).toEqual([{ id: 'key' }]);
  expect(await db.all`select error from kit.parked`).toEqual([]);
});

test('pruning catches up after a long stop, an hour at a pass', async () => {
  const before = await start();
  await before.db.run`update kit.prune_clock set ceiling = now() - interval '150 minutes'`;
  await before.stop();
  const { db, service } = await start();
  await db.run`
    insert into kit.idempotency_keys values ('key', '', '{}', now() - interval '7 days 1 minute')`;
  const left = [];
  for (let pass = 0; pass < 4; pass++) {
    await db.run`update kit.prune_clock set raised_at = now() - interval '10 minutes'`;
    await prune.run(service);
    left.push((await db.all`select from kit.idempotency_keys`).length);
  }
  expect([left[0], left[3]]).toEqual([1, 0]);
});

test('an outbox row that is dated ahead neither holds up pruning nor passes for old', async () => {
  const { lastOldPosition } = await import('../src/kafka/prune-outbox.ts');
  const { db } = await start();
  await db.run`
    insert into kit.outbox (id, topic, key, payload, created_at)
    select gen_random_uuid(), '', '', '', now() + days * interval '1 day' from unnest(array[-6, 5, -4, 9, -1, -8]) as days`;
  expect(await lastOldPosition(db, new Date(Date.now() - 3 * 86_400_000))).toBe(3);
});

test("a step that began ten days ahead keeps its own timeout, though the timer is an earlier step's", async () => {
  const slow = saga('slow', { version: 1 })
    .begin('open', { undo: own.Drop })
    .step('book', Book, { timeout: '1m' })
    .step('insure', Book, { timeout: '1h' })
    .pivot('pay', Pay);
  const replica = await start({ ...withSaga, sagas: [slow] });
  const { db, clock } = replica;
  await clock.skew(TEN_DAYS);
  await db.transact('a', (tx) => startSaga(tx, slow, { key: 'a', data: { key: 'a' } }));
  await answer(replica, 'a');
  await clock.skew(0);
  await eventually(() => db.one`select from kit.timers where fire_at < now() + interval '1 day'`);
  await clock.advance('59m');
  expect(await phasesOf(replica, 'a')).toEqual(['running']);
  await clock.advance('2m');
  expect(await phasesOf(replica, 'a')).toEqual(['compensated']);
});

test('a saga that is stuck at its pivot is overdue even if it got there ten days ahead', async () => {
  const replica = await start(withSaga);
  const { clock } = replica;
  await clock.skew(TEN_DAYS);
  await Promise.all([startTrip(replica, 'stuck'), startTrip(replica, 'has a deadline')]);
  for (let step = 0; step < 2; step++) await answer(replica, 'stuck');
  expect(await takeSent(replica, 'stuck')).toMatchObject({ type: 'Pay' });
  await clock.skew(0);
  expect((await replica.as('operator').get('/api/pipeline/notes')).overdue).toMatchObject([
    { kind: 'saga', key: 'stuck' },
  ]);
  expect((await replica.as('operator').get('/api/sagas/notes')).items).toHaveLength(2);
});

test('a copy does not pass for fresh because it was fresh ten days ahead', async () => {
  const { service, clock } = await start();
  let ask = async () => [];
  const [freshness, asking] = [freshnessOf([notes]), { ...service, peers: { ask: () => ask() } }];
  await clock.skew(TEN_DAYS);
  await eventually(async () => expect((await freshness(asking)).behind).toEqual([]));
  await clock.skew(0);
  const answering = ask;
  ask = () => Promise.reject(new Error('down'));
  expect((await freshness(asking)).behind).toEqual(['notes']);
  ask = answering;
  await eventually(async () => expect((await freshness(asking)).behind).toEqual([]));
});

test('a rebuild that began ahead ends, and replaces a row that was written ahead', async () => {
  const store = copyTable({ table: 'copied', id: 'id', version: 'version', rowOf: (row) => row });
  const { db, service } = await start();
  await db.run`create table copied (id text primary key, version int, version_at timestamptz)`;
  await db.run`insert into copied values ('a', 5, now() + interval '10 days')`;
  await db.run`insert into kit.rebuilds (copy, started_at) values ('things', now() + interval '10 days')`;
  const { rebuildJob } = await import('../src/copies/rebuild.ts');
  const peers = { ask: async () => ({ items: [{ id: 'a', version: 3 }], next: null, rows: 1, total: 1 }) };
  await rebuildJob([{ of: { name: 'things', key: ({ id }) => id }, store }]).run({ ...service, peers });
  expect(await db.all`select version, ended_at is not null as ended from copied, kit.rebuilds`).toEqual([
    { version: 3, ended: true },
  ]);
});

test('a Kafka consumer keeps sending heartbeats after the clock has come back', async () => {
  const { clock } = await start();
  loadKafkajs();
  const ConsumerGroup = createRequire(import.meta.url)('kafkajs/src/consumer/consumerGroup');
  await clock.skew(TEN_DAYS);
  const group = new ConsumerGroup({ logger: { namespace() {} }, instrumentationEmitter: { emit() {} } });
  const beats = [];
  Object.assign(group, { memberId: 'member', coordinator: { heartbeat: async (beat) => beats.push(beat) } });
  await clock.skew(0);
  await group.heartbeat({ interval: 1000 });
  expect(beats).toMatchObject([{ memberId: 'member' }]);
});
