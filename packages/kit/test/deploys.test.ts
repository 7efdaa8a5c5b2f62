import { z } from 'zod';
import { StartRefused, choreography, command, commands, event, events } from '../src/index.ts';
import { saga, sagasOf, serve, startSaga, tellSaga } from '../src/index.ts';
import { answer, phasesOf, useTestService } from './test-service.ts';

const start = useTestService();

const fields = (more) => [z.object({ key: z.string(), ...more }), ({ key }) => key];
const own = commands('notes', { Drop: command(...fields()) });
const { Book, Unbook, Pay, Abort, Send, Mail, PayForReceipt, File } = commands('other', {
  Book: command(...fields(), ['no']),
  Unbook: command(...fields({ failure: z.object({ step: z.string(), reason: z.string() }) })),
  Pay: command(...fields(), ['no']),
  Abort: command(...fields(), ['decided']),
  Send: command(...fields()),
  Mail: command(...fields({ email: z.string() })),
  PayForReceipt: command(...fields(), ['no'], z.object({ receipt: z.string() })),
  File: command(...fields({ receipt: z.string() })),
});

const opened = (version, renamed) => saga('trip', { version, renamed }).begin('open', { undo: own.Drop });
const booked = (version) => opened(version).step('book', Book, { undo: Unbook });
const paid = (version) => booked(version).pivot('pay', Pay, { abort: Abort });
const FIRST = paid(1).retriable('send', Send);

const deploy = (...sagas) => start({ sagas, commands: serve(own, { Drop: async () => {} }) });
const REFUSED = { refusal: 'no' };
/** The replies that take a saga of the first version to each place. */
const PLACES = { booking: [], paying: [{}], sending: [{}, {}], unbooking: [{}, REFUSED] };

/** Stops a version with a saga at each place, keyed by that place, and each with one command unanswered. */
async function leaveInFlight(places, definition = FIRST) {
  const old = await deploy(definition);
  const ids = {};
  for (const key of places) {
    await old.db.transact(key, (tx) => startSaga(tx, definition, { key, data: { key, schemaVersion: 'its own' } }));
    for (const outcome of PLACES[key]) await answer(old, key, outcome);
    [{ id: ids[key] }] = await sagasOf(old.db, key);
  }
  await old.stop();
  return ids;
}

/** Answers every command of a key, first with `outcomes` and then with success, and tells what happened. */
async function finish(replica, key, ...outcomes) {
  const story = [];
  while (await replica.db.first`select from kit.outbox where key = ${key}`) {
    const { sagaaction, sagastep } = await answer(replica, key, outcomes.shift());
    story.push(sagaaction === 'run' ? sagastep : `${sagaaction} ${sagastep}`);
  }
  expect(await replica.db.all`select error from kit.parked`).toEqual([]);
  return [...story, ...(await phasesOf(replica, key))];
}

describe('sagas in flight survive', () => {
  const added = booked(2)
    .step('insure', Book, { undo: Unbook })
    .pivot('pay', Pay, { abort: Abort })
    .retriable('send', Send)
    .retriable('thank', Send);

  test('added steps, and run those that lie ahead of them', async () => {
    await leaveInFlight(Object.keys(PLACES));
    const next = await deploy(added);
    expect(await finish(next, 'booking')).toEqual(['book', 'insure', 'pay', 'send', 'thank', 'completed']);
    expect(await finish(next, 'paying')).toEqual(['pay', 'send', 'thank', 'completed']);
    expect(await finish(next, 'sending')).toEqual(['send', 'thank', 'completed']);
    expect(await finish(next, 'unbooking')).toEqual(['undo book', 'compensated']);
  });

  test('an added step, and undo it only if they ran it', async () => {
    await leaveInFlight(['booking', 'paying']);
    const next = await deploy(added);
    const undone = await finish(next, 'booking', {}, {}, REFUSED);
    expect(undone).toEqual(['book', 'insure', 'pay', 'undo insure', 'undo book', 'compensated']);
    expect(await finish(next, 'paying', REFUSED)).toEqual(['pay', 'undo book', 'compensated']);
  });

  test("an added step that needs the pivot's result, if they have yet to get it", async () => {
    await leaveInFlight(['booking']);
    const next = await deploy(booked(2).pivot('pay', PayForReceipt).retriable('file', File));
    expect(await finish(next, 'booking', {}, { result: { receipt: 'r1' } })).toEqual([
      'book',
      'pay',
      'file',
      'completed',
    ]);
  });

  test('renamed steps: replies with the old names count, and a step done under one is undone', async () => {
    await leaveInFlight(Object.keys(PLACES));
    const next = await deploy(
      opened(2, { book: 'reserve', pay: 'charge', send: 'ship' })
        .step('reserve', Book, { undo: Unbook })
        .pivot('charge', Pay, { abort: Abort })
        .retriable('ship', Send),
    );
    expect(await finish(next, 'booking')).toEqual(['book', 'charge', 'ship', 'completed']);
    expect(await finish(next, 'paying', REFUSED)).toEqual(['pay', 'undo reserve', 'compensated']);
    expect(await finish(next, 'sending')).toEqual(['send', 'completed']);
    expect(await finish(next, 'unbooking')).toEqual(['undo book', 'compensated']);
    const [{ history }] = await sagasOf(next.db, 'booking');
    expect(history.filter(({ answeredAt }) => !answeredAt)).toEqual([]);
  });

  test('a renamed step of a choreography', async () => {
    const { Told } = events('notes', { Told: event(...fields()) });
    const byEvents = (version, pivot, renamed) =>
      choreography('trip', {
        version,
        renamed,
        begin: { step: 'open', publish: Told, undo: own.Drop },
        checks: { steps: ['book'], undoOn: Told },
        pivot: { step: pivot, abortOn: Told },
        retriable: [],
        end: { step: 'close', run: own.Drop },
      });
    const { booking } = await leaveInFlight(['booking'], byEvents(1, 'pay'));
    const next = await deploy(byEvents(2, 'charge', { pay: 'charge' }));
    await next.db.transact('booking', (tx) => tellSaga(tx, booking, { step: 'charge', action: 'run' }));
    expect(await phasesOf(next, 'booking')).toEqual(['completed']);
  });
});

test('a saga with bad data does not stop its own version from starting, and holds up no other', async () => {
  const mailing = paid(1).retriable('mail', Mail);
  const first = await deploy(mailing);
  for (const data of [{ key: 'bad' }, { key: 'good', email: 'a@example.com' }])
    await first.db.transact(data.key, (tx) => startSaga(tx, mailing, { key: data.key, data }));
  await first.stop();
  const again = await deploy(mailing);
  expect(await finish(again, 'good')).toEqual(['book', 'pay', 'mail', 'completed']);
  for (let step = 0; step < 2; step++) await answer(again, 'bad');
  expect(await again.db.all`select key, error from kit.parked`).toEqual([
    { key: 'bad', error: expect.stringContaining('email') },
  ]);
});

describe('a new version with the same steps starts at each of them', () => {
  const receipt = z.object({ receipt: z.string() });
  const either = z.union([receipt, z.object({ receipt: z.null() })]);
  const { Count, Print, PrintAny, FileAny } = commands('other', {
    Count: command(...fields(), [], z.object({ key: z.string(), receipt: z.number() })),
    Print: command(...fields(), [], receipt),
    PrintAny: command(...fields(), [], either),
    FileAny: command(z.union(either.options.map((it) => it.extend({ key: z.string() }))), ({ key }) => key),
  });
  const printed = { result: { receipt: 'r1' } };
  const counted = { result: { key: 'a', receipt: 1 } };

  test.each([
    ['a result after the pivot', paid(1).retriable('print', Print).retriable('send', Send), File, [printed, {}]],
    ['one with a step beside it', paid(1).retriable('print', Print).alongside('send', Send), File, [printed, {}]],
    [
      'one that replaces another',
      paid(1).retriable('count', Count).retriable('print', Print),
      File,
      [counted, printed],
    ],
    ['one of several forms', paid(1).retriable('print', PrintAny), File, [printed]],
    ['a command of several forms', paid(1).retriable('print', Print), FileAny, [printed]],
  ])('with %s', async (_, before, last, outcomes) => {
    const definition = before.retriable('file', last);
    let replica = await deploy(definition);
    await replica.db.transact('a', (tx) => startSaga(tx, definition, { key: 'a', data: { key: 'a' } }));
    for (const [step, outcome] of [{}, {}, ...outcomes, {}].entries()) {
      await replica.stop();
      replica = await deploy({ ...definition, version: 2 + step });
      await answer(replica, 'a', outcome);
    }
    expect(await phasesOf(replica, 'a')).toEqual(['completed']);
  });
});

describe('a start is refused, and names just the sagas that could not go on', () => {
  async function expectRefused(sagas, reasons, first = FIRST) {
    const ids = await leaveInFlight(Object.keys(PLACES), first);
    const error = await deploy(...sagas).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(StartRefused);
    const [heading, ...lines] = error.message.split('\n');
    expect(heading).toContain('notes cannot continue these sagas');
    expect(lines).toEqual(
      Object.entries(reasons).map(([key, why]) =>
        expect.stringContaining(`trip version 1, ${ids[key]}, of ${key}: ${String(why)}`),
      ),
    );
  }
  const all = (why, places = Object.keys(PLACES)) => Object.fromEntries(places.map((key) => [key, why]));

  test('a removed saga; once the previous version has finished them, it starts', async () => {
    await expectRefused([], all('the service no longer lists that saga'));
    const old = await deploy(FIRST);
    for (const key of Object.keys(PLACES)) await finish(old, key);
    await old.stop();
    await deploy();
  });

  test('a removed step that they have run', () =>
    expectRefused([opened(2).pivot('pay', Pay).retriable('send', Send)], all('the step book is gone')));

  test('a removed step that only one has reached', () =>
    expectRefused([paid(2)], { sending: 'the step send is gone' }));

  test('a step moved to after the pivot', () =>
    expectRefused([opened(2).pivot('pay', Pay, { abort: Abort }).retriable('book', Send).retriable('send', Send)], {
      booking: 'book has moved across the pivot',
      paying: 'book is done, and now comes after pay',
    }));

  test('a step that has yet to be undone, moved to after the pivot', async () => {
    const first = booked(1).step('insure', Book, { undo: Unbook }).pivot('pay', Pay);
    const old = await deploy(first);
    await old.db.transact('a', (tx) => startSaga(tx, first, { key: 'a', data: { key: 'a' } }));
    for (const outcome of [{}, {}, REFUSED]) await answer(old, 'a', outcome);
    await old.stop();
    const next = opened(2).step('insure', Book, { undo: Unbook }).pivot('pay', Pay).retriable('book', Send);
    await expect(deploy(next)).rejects.toThrow('of a: book has moved across the pivot');
  });

  test('a step moved to before the pivot', () =>
    expectRefused([booked(2).step('send', Send).pivot('pay', Pay, { abort: Abort })], {
      sending: 'pay is done, and now comes after send',
    }));

  test('a pivot that may yet be refused, made retriable', () =>
    expectRefused(
      [booked(2).pivot('sign', Pay).retriable('pay', Send).retriable('send', Send)],
      { paying: 'pay has moved across the pivot' },
      booked(1).pivot('pay', Pay).retriable('send', Send),
    ));

  test('a pivot that was sent with a deadline, and has lost its abort', () =>
    expectRefused([booked(2).pivot('pay', Pay).retriable('send', Send)], { paying: 'pay has a deadline' }));

  test('a new step that needs data that they lack', () =>
    expectRefused(
      [paid(2).retriable('send', Send).retriable('mail', Mail)],
      all('Mail needs email', ['booking', 'paying', 'sending']),
    ));

  test('a new step that needs a result that their pivot did not give', () =>
    expectRefused(
      [booked(2).pivot('pay', PayForReceipt, { abort: Abort }).retriable('send', Send).retriable('file', File)],
      { sending: 'File needs receipt' },
    ));

  test('a new step that needs a result that a later one replaces', () => {
    const { Weigh } = commands('other', { Weigh: command(...fields(), [], z.object({ grams: z.number() })) });
    const sent = booked(2).pivot('pay', PayForReceipt, { abort: Abort }).retriable('send', Send);
    return expectRefused(
      [sent.retriable('weigh', Weigh).retriable('file', File)],
      all('File needs receipt', ['booking', 'paying', 'sending']),
    );
  });
});

describe('a stored saga', () => {
  const WITH_RECEIPT = booked(1).pivot('pay', PayForReceipt).retriable('send', Send).retriable('file', File);

  test("keeps its pivot's result and its history in the form that 0.1.0 reads", async () => {
    const replica = await deploy(WITH_RECEIPT);
    await replica.db.transact('a', (tx) => startSaga(tx, WITH_RECEIPT, { key: 'a', data: { key: 'a' } }));
    await answer(replica, 'a');
    await answer(replica, 'a', { result: { receipt: 'r1' } });
    const { state, history } = await replica.db.one`select state, history from kit.sagas`;
    const done = ['open', 'book', 'pay'];
    expect(state).toEqual({ phase: 'running', step: 'send', done, undoing: [], learnt: { receipt: 'r1' } });
    expect(history.map((entry) => entry.length)).toEqual([4, 4, 4, 3]);
    await answer(replica, 'a');
    expect((await answer(replica, 'a')).data).toEqual({ key: 'a', receipt: 'r1' });
  });

  test('that a later release wrote parks its reply, stays as it is, and stops a start', async () => {
    const replica = await deploy(FIRST);
    for (const key of 'ab') await replica.db.transact(key, (tx) => startSaga(tx, FIRST, { key, data: { key } }));
    const later = await replica.db.one`
      update kit.sagas set state = (state::jsonb || '{"schemaVersion": 2}')::json where key = 'a' returning state`;
    await Promise.all([answer(replica, 'a'), answer(replica, 'b')]);
    const why = 'has version 2, and this release reads up to 1';
    expect(await replica.db.all`select key, error from kit.parked`).toEqual([
      { key: 'a', error: expect.stringContaining(why) },
    ]);
    expect(await replica.db.one`select state from kit.sagas where key = 'a'`).toEqual(later);
    expect(await sagasOf(replica.db, 'b')).toMatchObject([{ state: { step: 'pay' } }]);
    await replica.stop();
    await expect(deploy(FIRST)).rejects.toThrow(why);
  });
});

test('a refusal names ten sagas, and counts the rest', async () => {
  const old = await deploy(FIRST);
  for (const key of 'abcdefghijkl') await old.db.transact(key, (tx) => startSaga(tx, FIRST, { key, data: { key } }));
  await old.stop();
  await expect(deploy()).rejects.toThrow(/:(\n {2}trip version 1.*){10}\n {2}and 2 more$/);
});

test('a reply to a saga that a restore has lost does not hold up the next saga of its key', async () => {
  const replica = await deploy(FIRST);
  const begin = () => replica.db.transact('a', (tx) => startSaga(tx, FIRST, { key: 'a', data: { key: 'a' } }));
  await begin();
  await replica.db.run`delete from kit.sagas`;
  await answer(replica, 'a');
  await begin();
  for (let step = 0; step < 3; step++) await answer(replica, 'a');
  expect(await phasesOf(replica, 'a')).toEqual(['completed']);
});
