// Each anomaly on a small saga: first as it happens, then the same interleaving with a countermeasure.
// A saga stops at its pivot, which is another service's, until the test answers.
// test/acceptance/isolation.test.ts forces these interleavings on real orders.
import { z } from 'zod';
import { command, commands, saga, serve, startSaga } from '../src/index.ts';
import { answer, phasesOf, textsOf, useTestService, writeNote } from './test-service.ts';

const start = useTestService();

const keyed = (refusals) =>
  command(z.object({ key: z.string(), read: z.int().optional() }), ({ key }) => key, refusals);
const own = commands('notes', { Do: keyed(), Undo: keyed(), Try: keyed(['refused']), Nothing: keyed() });
const { Decide } = commands('other', { Decide: keyed(['refused']) });
const begin = (name) => saga(name, { version: 1 }).begin('begin', { undo: own.Nothing });

const valueOf = async (db, name) => (await db.one`select value from counters where name = ${name}`).value;
const set = (db, name, value) =>
  db.one`insert into counters values (${name}, ${value}) on conflict (name) do update set value = excluded.value`;
const add = (db, name, value) => db.one`update counters set value = value + ${value} where name = ${name}`;

async function serviceWith(sagas, handlers) {
  const replica = await start({ sagas, commands: serve(own, { Nothing: async () => {}, ...handlers }) });
  const run = (definition, key, firstStep = async () => {}) =>
    replica.db.transact(key, async (tx) => {
      const read = await firstStep(tx);
      await startSaga(tx, definition, { key, data: { key, read } });
    });
  return { ...replica, run };
}

describe('a lost update: an order is cancelled while its card is being authorized', () => {
  const create = begin('create').pivot('authorize', Decide).retriable('approve', own.Do);
  const cancel = begin('cancel').pivot('cancel', own.Try);

  async function cancelDuringCreate({ isLocked }) {
    const stateOf = async (db) => (await textsOf(db, 'order')).at(-1);
    const become = async (tx, text) => {
      await writeNote(tx, { key: 'order', text });
    };
    const service = await serviceWith([create, cancel], {
      Do: (tx) => become(tx, 'approved'),
      Try: async (tx) => (isLocked(await stateOf(tx)) ? { refuse: 'refused' } : become(tx, 'canceled')),
    });
    await service.run(create, 'order', (tx) => become(tx, 'pending'));
    await service.run(cancel, 'order');
    await answer(service, 'order');
    const [, cancelPhase] = await phasesOf(service, 'order');
    return { cancel: cancelPhase, states: await textsOf(service.db, 'order') };
  }

  test('the cancel succeeds, and the approval overwrites it', async () =>
    expect(await cancelDuringCreate({ isLocked: () => false })).toEqual({
      cancel: 'completed',
      states: ['pending', 'canceled', 'approved'],
    }));

  test('with a semantic lock the cancel fails fast, so nothing is lost', async () =>
    expect(await cancelDuringCreate({ isLocked: (state) => state === 'pending' })).toEqual({
      cancel: 'compensated',
      states: ['pending', 'approved'],
    }));
});

describe('a lost update: of 10 in stock two orders take one each, and the first is undone', () => {
  const buy = begin('buy').step('take', own.Do, { undo: own.Undo }).pivot('authorize', Decide);

  async function stockLeft(giveBack) {
    const service = await serviceWith([buy], { Do: (tx) => add(tx, 'stock', -1), Undo: giveBack });
    await set(service.db, 'stock', 10);
    for (const key of ['first', 'second']) await service.run(buy, key, (tx) => valueOf(tx, 'stock'));
    await answer(service, 'second');
    await answer(service, 'first', { refusal: 'refused' });
    return valueOf(service.db, 'stock');
  }

  test("an undo that restores what it read erases the second order's sale", async () =>
    expect(await stockLeft((tx, { read }) => set(tx, 'stock', read))).toBe(10));

  test('with a commutative update it adds back only its own', async () =>
    expect(await stockLeft((tx) => add(tx, 'stock', 1))).toBe(9));
});

describe('a dirty read: a customer with no points tries to spend the 100 of a cancel that is then refused', () => {
  const spend = begin('spend').pivot('debit', own.Try);

  async function spendDuring(cancel) {
    const service = await serviceWith([cancel, spend], {
      Do: (tx) => add(tx, 'points', 100),
      Undo: (tx) => add(tx, 'points', -100),
      Try: async (tx) => ((await valueOf(tx, 'points')) < 100 ? { refuse: 'refused' } : add(tx, 'points', -100)),
    });
    await set(service.db, 'points', 0);
    await service.run(cancel, 'first');
    await service.run(spend, 'second');
    await answer(service, 'first', { refusal: 'refused' });
    expect(await phasesOf(service, 'first')).toEqual(['compensated']);
    return { spend: (await phasesOf(service, 'second'))[0], points: await valueOf(service.db, 'points') };
  }

  test('points that come back before the pivot are spent twice', async () => {
    const cancel = begin('cancel').step('returnPoints', own.Do, { undo: own.Undo }).pivot('grant', Decide);
    expect(await spendDuring(cancel)).toEqual({ spend: 'completed', points: -100 });
  });

  test('with the pessimistic view they come back after it, so there are none to spend', async () => {
    const cancel = begin('cancel').pivot('grant', Decide).retriable('returnPoints', own.Do);
    expect(await spendDuring(cancel)).toEqual({ spend: 'compensated', points: 0 });
  });
});

describe('a non-repeatable read: the price goes from 100 to 150 between two steps of an order', () => {
  const buy = begin('buy').step('verify', Decide).pivot('bill', own.Try);

  async function buyDuringChange({ accepts }) {
    const service = await serviceWith([buy], {
      async Try(tx, { key, read }) {
        const price = await valueOf(tx, 'price');
        if (!accepts(read, price)) return { refuse: 'refused' };
        await writeNote(tx, { key, text: `quoted ${read}, billed ${price}` });
      },
    });
    await set(service.db, 'price', 100);
    await service.run(buy, 'order', (tx) => valueOf(tx, 'price'));
    await set(service.db, 'price', 150);
    await answer(service, 'order');
    return { buy: (await phasesOf(service, 'order'))[0], bills: await textsOf(service.db, 'order') };
  }

  test('one saga acts on two prices', async () =>
    expect(await buyDuringChange({ accepts: () => true })).toEqual({
      buy: 'completed',
      bills: ['quoted 100, billed 150'],
    }));

  test('a step that rereads the value aborts, and writes nothing', async () =>
    expect(await buyDuringChange({ accepts: (read, now) => read === now })).toEqual({ buy: 'compensated', bills: [] }));
});
