import fc from 'fast-check';
import { prune } from '../src/background/prune.ts';
import { subscribe } from '../src/index.ts';
import { Relay } from '../src/messages/relay.ts';
import { eventually, noteEvents, noted, textsOf, useTestService, writeNote } from './test-service.ts';

const start = useTestService();
const reading = (Noted = writeNote) => ({ subscriptions: [subscribe(noteEvents, { Noted })] });
const parked = (db) => db.all`select key, fault, dead, attempts from kit.parked order by position`;

describe('the inbox', () => {
  test('applies a batch in one transaction, the messages of a key in order, each seeing the last', async () => {
    const { inbox, db } = await start(
      reading(async (tx, { key }) => writeNote(tx, { key, text: String((await textsOf(tx, key)).length) })),
    );
    await inbox.receive(['a', 'b', 'a', 'a', 'b'].map((key) => noted(key, '')));
    expect([await textsOf(db, 'a'), await textsOf(db, 'b')]).toEqual([
      ['0', '1', '2'],
      ['0', '1'],
    ]);
    expect(await db.all`select distinct tx from notes`).toHaveLength(1);
  });

  test('whatever fails, repeats or goes to two replicas, each message applies once and in order', async () => {
    const failing = new Map();
    const handler = reading(async (tx, note) => {
      await writeNote(tx, note);
      const fault = failing.get(note.key + note.text);
      if (fault === 'sql') await tx.one`select 1 / 0`;
      if (fault === 'swallowed') await tx.one`select 1 / 0`.catch(() => {});
      if (fault === 'throw') throw new TypeError('broken');
    });
    const replicas = await Promise.all([start(handler), start(handler)]);
    const { db, service } = replicas[0];
    const plan = fc.array(
      fc.record({
        key: fc.constantFrom('a', 'b', 'c', 'd'),
        fault: fc.constantFrom('', '', '', 'sql', 'throw', 'swallowed'),
        twice: fc.boolean(),
      }),
      { minLength: 1, maxLength: 25, size: 'max' },
    );
    let run = 0;
    const property = fc.asyncProperty(plan, async (steps) => {
      const notes = steps.map((step, index) => ({ ...step, key: `${run}${step.key}:`, text: String(index) }));
      run++;
      for (const { key, text, fault } of notes) failing.set(key + text, fault);
      const deliveries = notes.flatMap(({ key, text, twice }) => Array(twice ? 2 : 1).fill(noted(key, text)));
      await Promise.all(replicas.map(({ inbox }) => inbox.receive(deliveries)));

      const byKey = [...new Set(notes.map(({ key }) => key))].map((key) => [
        key,
        notes.filter((note) => note.key === key),
      ]);
      for (const [key, own] of byKey) {
        const broken = own.findIndex(({ fault }) => fault);
        expect(await textsOf(db, key)).toEqual(own.slice(0, broken < 0 ? undefined : broken).map(({ text }) => text));
      }
      failing.clear();
      await eventually(async () => {
        await db.run`update kit.parked set retry_at = now() where retry_at is null`;
        service.wake('parked');
        expect(await parked(db)).toEqual([]);
      });
      for (const [key, own] of byKey) expect(await textsOf(db, key)).toEqual(own.map(({ text }) => text));
    });
    await fc.assert(property, { seed: 20_261_230, numRuns: 20 });
  });

  test('a message that keeps failing becomes a dead letter, and later ones of its key wait', async () => {
    const { inbox, db } = await start(reading((tx) => tx.one`update counters set value = 1 where name = 'missing'`));
    await inbox.receive([noted('a', '1'), noted('a', '2')]);
    await eventually(async () =>
      expect(await parked(db)).toEqual([
        { key: 'a', fault: 'failed', dead: true, attempts: 3 },
        { key: 'a', fault: null, dead: false, attempts: 0 },
      ]),
    );
  });

  test('a value outside the contract is a dead letter at once, and an unknown field is ignored', async () => {
    const { inbox, db } = await start(reading());
    await inbox.receive([noted('a', 7), noted('b', '', { data: { key: 'b', text: 'kept', extra: 1 }, more: 2 })]);
    expect(await parked(db)).toEqual([{ key: 'a', fault: 'unreadable', dead: true, attempts: 1 }]);
    expect(await textsOf(db, 'b')).toEqual(['kept']);
  });

  test('a lost connection parks nothing', async () => {
    let cut = true;
    const { inbox, db } = await start(
      reading(async (tx, note) => {
        if (cut) await tx.one`select pg_terminate_backend(pg_backend_pid())`;
        await writeNote(tx, note);
      }),
    );
    const deliveries = [noted('a', '1'), noted('b', '1')];
    await expect(inbox.receive(deliveries)).rejects.toThrow('The database is unavailable');
    expect(await parked(db)).toEqual([]);
    cut = false;
    await inbox.receive(deliveries);
    expect(await textsOf(db, 'a')).toEqual(['1']);
  });

  test('a deadlock is retried, not blamed', async () => {
    let conflicts = 2;
    const { inbox, db } = await start(
      reading(async (tx, note) => {
        if (conflicts-- > 0) await tx.run`do $$ begin raise deadlock_detected; end $$`;
        await writeNote(tx, note);
      }),
    );
    await inbox.receive([noted('a', '1')]);
    expect([await textsOf(db, 'a'), await parked(db)]).toEqual([['1'], []]);
  });

  test('a message that comes back after its row was pruned is not applied again', async () => {
    const { inbox, db, service } = await start(reading());
    const old = noted('a', 'old', { time: '2020-01-01T00:00:00Z' });
    await inbox.receive([old, noted('b', 'new')]);
    await prune.run(service);
    expect(await db.all`select from kit.inbox`).toHaveLength(1);
    await inbox.receive([old]);
    expect(await textsOf(db, 'a')).toEqual(['old']);
    expect(await parked(db)).toMatchObject([{ fault: 'too_old', dead: true }]);
  });
});

describe('the outbox and its relay', () => {
  const publish = (db, key, text) => db.transact(key, async (tx) => tx.publish(noteEvents.Noted, { key, text }));
  async function relayed(service) {
    const texts = [];
    const relay = new Relay(
      service.db,
      async (rows) => void texts.push(...rows.map(({ body }) => JSON.parse(body).data.text)),
    );
    await relay.runOnce();
    await relay.runOnce();
    return texts;
  }

  test('sends nothing that was rolled back, unlocked or oversized', async () => {
    const { db, service } = await start();
    const failing = db.transact('a', async (tx) => {
      tx.publish(noteEvents.Noted, { key: 'a', text: 'rolled back' });
      throw new Error('refused');
    });
    await Promise.all([expect(failing).rejects.toThrow('refused'), publish(db, 'b', 'kept')]);
    await expect(db.transact('a', async (tx) => tx.publish(noteEvents.Noted, { key: 'b', text: '' }))).rejects.toThrow(
      'Lock the key b',
    );
    await expect(publish(db, 'a', 'x'.repeat(1e6))).rejects.toThrow('larger than the limit');
    expect(await relayed(service)).toEqual(['kept']);
  });

  test('does not take a new row for a delivered one that had its position before a restore', async () => {
    const { db } = await start();
    const texts = [];
    const relay = new Relay(db, async (rows) => void texts.push(...rows.map(({ body }) => JSON.parse(body).data.text)));
    await publish(db, 'a', 'before');
    await relay.runOnce();
    await db.run`truncate kit.outbox restart identity`;
    await publish(db, 'a', 'after');
    await relay.deleteDelivered();
    await relay.runOnce();
    expect(texts).toEqual(['before', 'after']);
  });

  test('keeps rows that were not delivered, and finds one that commits late', async () => {
    const { db, service } = await start();
    await publish(db, 'a', 'early');
    await expect(new Relay(db, () => Promise.reject(new Error('down'))).runOnce()).rejects.toThrow('down');
    expect(await relayed(service)).toEqual(['early']);
    await db.run`insert into kit.outbox overriding system value
                 values (0, gen_random_uuid(), 't', 'b', '{"data": {"text": "late"}}', now())`;
    expect([await relayed(service), await relayed(service)]).toEqual([['late'], []]);
  });
});
