import { eventually } from '../support/eventually.ts';
import { describeWith } from '../support/programs.ts';
import { TIFFIN, UpProcess, cleanUp, temporaryFolder } from './up-process.ts';

const AMOUNT = 100_000;
const OWED = 10_000_000;

// A restart takes seconds, so each test holds one credit at every point, and kills once for all of them.
describeWith(['java'])('a two-phase commit on the CDC stack', () => {
  let stack, credits, points, shop;
  let moved = 0;

  beforeAll(async () => {
    const env = { TIFFIN_STEP_TIMEOUT: '30s', TIFFIN_RETRY_ATTEMPTS: '3', TIFFIN_RETRY_DELAY: '200ms' };
    const up = await new UpProcess([...TIFFIN, 'up', '--cdc', '--no-demo'], temporaryFolder(), { env }).ready();
    // These modules find their stack as they load.
    globalThis.STACK = 'cdc';
    process.env.TIFFIN_TEST_CDC = up.data;
    stack = await import('../support/stack.ts');
    credits = await import('../support/credits.ts');
    points = await import('./two-phase-points.ts');
    await points.installGates();
    shop = await credits.shopOwed(OWED);
  });
  afterAll(cleanUp);

  /** Makes a credit for each point, to a consumer of its own, with its gates closed before anything reaches them. */
  async function start(wanted) {
    const consumers = wanted.map(() => stack.unique('consumer'));
    await Promise.all(consumers.map((id) => stack.operator.put(`/api/consumers/${id}`, { name: 'Test' })));
    return stack.whileFrozen('consumer', () =>
      Promise.all(
        wanted.map(async (point, n) => {
          const { id, consumerId } = await credits.credit(shop, AMOUNT, { consumerId: consumers[n] });
          if (point.gate) await points.closeGate(point.gate, id);
          if (point.stopped) await points.closeGate(points.decision, id);
          return { ...point, id, consumerId };
        }),
      ),
    );
  }

  const byName = (held, valueOf) => Object.fromEntries(held.map((it) => [it.name, valueOf(it)]));

  const reached = (held) =>
    eventually(async () => {
      const stuck = { consumer: await points.stuckKeys('consumer'), settlement: await points.stuckKeys('settlement') };
      const sidesOf = await points.readSides();
      const isStuck = (it) => stuck[it.stuckIn ?? it.gate.service].includes(`credit/${it.id}`);
      expect(byName(held, (it) => isStuck(it) && sidesOf(it.id))).toEqual(byName(held, (it) => it.sides));
    });

  async function holdAtEveryPoint() {
    const held = await start([...points.BEFORE_DECISION, ...points.AFTER_DECISION]);
    await reached(held.map((it) => (it.stopped ? { ...it, stuckIn: 'settlement', sides: 'prepared prepared' } : it)));
    for (const count of [0, 1, 2]) {
      const group = held.filter(({ stopped }) => stopped?.length === count);
      for (const service of group[0].stopped) await points.allowEnding(service, false);
      await Promise.all(group.map(({ id }) => points.openGate(points.decision, id)));
      const decided = 'select from credits where id = any($1) and commit_decided';
      const ids = group.map(({ id }) => id);
      await eventually(async () => expect(await stack.sql('settlement', decided, [ids])).toHaveLength(ids.length));
      await reached(group);
    }
    const { id } = held.at(-1);
    await stack.sql('consumer', `rollback prepared 'tiffin/consumer/points/${id}'`);
    await stack.sql('settlement', `rollback prepared 'tiffin/settlement/debit/${id}'`);
    return held;
  }

  async function otherMessagesFlow() {
    await shop.approved({ lines: [{ itemId: 'tea', quantity: 1 }], points: 1 });
    expect(await credits.ended(await credits.credit(shop, 1))).toMatchObject({ state: 'DONE' });
    moved += 1;
  }

  const allowEnding = (allowed) =>
    eventually(() => Promise.all(points.SERVICES.map((service) => points.allowEnding(service, allowed))));

  /** Checks that each credit has ended on both sides or on neither, and gives their states. */
  async function allOrNothing(held) {
    const running = 'select key from kit.sagas where ended_at is null';
    await eventually(async () => expect(await stack.sql('settlement', running)).toEqual([]));
    await eventually(async () => expect(await credits.prepared()).toEqual([]));
    await Promise.all(points.SERVICES.map(stack.isReady));
    const sidesOf = await points.readSides();
    const statement = await stack.operator.get(`/api/settlement/stores/${shop.store.id}/statement?limit=500`);
    const states = {};
    for (const { name, id, consumerId } of held) {
      const { state } = await credits.ended({ id });
      const balance = (await stack.operator.get(`/api/consumers/${consumerId}`)).points;
      const lines = statement.items.filter(({ reference }) => reference === id).length;
      expect([name, sidesOf(id), balance, lines]).toEqual(
        state === 'DONE' ? [name, 'committed committed', AMOUNT, 1] : [name, 'none none', 0, 0],
      );
      moved += balance;
      states[name] = state;
    }
    expect([(await credits.bothSides(shop)).balance, statement.totals.net]).toEqual([OWED - moved, OWED - moved]);
    return states;
  }

  test.each(['settlement', 'consumer'])('survives a SIGKILL of %s at every point', async (name) => {
    const held = await holdAtEveryPoint();
    await otherMessagesFlow();
    await stack.kill(name);
    await allowEnding(true);
    await points.openAllGates();
    // An undecided credit may also run out of time.
    expect(await allOrNothing(held)).toMatchObject(byName(points.AFTER_DECISION, () => 'DONE'));
  });

  test('aborts after the timeout, and survives a SIGKILL of both before and after the rollback', async () => {
    const held = await start(points.BEFORE_DECISION);
    await reached(held);
    await allowEnding(false);
    for (const service of points.SERVICES) await points.closeGate(points.undoReply(service), '%');
    await otherMessagesFlow();
    for (const it of held) expect(await credits.ended(it)).toMatchObject({ state: 'REFUSED', refusal: 'timeout' });
    expect(await credits.prepared()).toHaveLength(7);

    await Promise.all(points.SERVICES.map(stack.kill));
    await allowEnding(true);
    await eventually(async () => expect(await credits.prepared()).toEqual([]));
    await Promise.all(points.SERVICES.map(stack.kill));
    await points.openAllGates();
    expect(await allOrNothing(held)).toEqual(byName(held, () => 'REFUSED'));
  });
});
