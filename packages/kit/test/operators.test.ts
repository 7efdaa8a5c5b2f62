import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { noteAction, outsideCall, Problem, route, subscribe } from '../src/index.ts';
import { eventually, noteEvents, noted, textsOf, useTestService, writeNote } from './test-service.ts';

const start = useTestService();

describe('what became of a dead letter', () => {
  /** A service whose handler fails until `mend` is called, with one dead letter. */
  async function withDeadLetter(settings = {}, inboxHorizon = new Date(0)) {
    const delivery = noted('a', 'hello');
    let isBroken = true;
    const Noted = (tx, note) => (isBroken ? Promise.reject(new Error('broken')) : writeNote(tx, note));
    const replica = await start({ subscriptions: [subscribe(noteEvents, { Noted })] }, settings);
    await replica.db.run`update kit.inbox_horizon set pruned_before = ${inboxHorizon}`;
    await replica.inbox.receive([delivery]);
    const [olive, otto] = ['olive', 'otto'].map((name) => replica.as('operator', name));
    const path = `/api/dead-letters/notes/${JSON.parse(delivery.body).id}`;
    const reads = (rest, expected) =>
      eventually(async () => expect(await olive.get(path + rest)).toMatchObject(expected));
    await reads('/outcome', { outcome: 'dead', at: null });
    return { replica, olive, otto, path, reads, mend: () => (isBroken = false) };
  }

  test('one that fails again and is then discarded by a colleague is not called applied', async () => {
    const { olive, otto, path, reads } = await withDeadLetter();
    await olive.post(`${path}/replay`);
    await reads('', { attempts: 4, fault: 'failed' });
    await otto.post(`${path}/discard`);
    expect(await olive.get(`${path}/outcome`)).toMatchObject({ outcome: 'discarded', operator: 'otto' });
    expect(await olive.send('POST', `${path}/replay`)).toMatchObject({
      status: 404,
      body: { detail: expect.stringContaining('It has been discarded by otto.') },
    });
    expect((await olive.send('GET', `/api/dead-letters/notes/${randomUUID()}/outcome`)).status).toBe(404);
  });

  test('one that is applied stays so, and cannot be discarded afterwards', async () => {
    const { replica, olive, otto, path, reads, mend } = await withDeadLetter();
    mend();
    await olive.post(`${path}/replay`);
    await reads('/outcome', { outcome: 'applied', operator: null });
    expect(await textsOf(replica.db, 'a')).toEqual(['hello']);
    expect((await otto.send('POST', `${path}/discard`)).status).toBe(404);
    expect((await olive.get(`${path}/outcome`)).outcome).toBe('applied');
  });

  test('one that fails in a new way, with attempts left, stays listed', async () => {
    const { olive, path, reads } = await withDeadLetter({ TIFFIN_RETRY_DELAY: '1m' }, new Date('2100-01-01'));
    await reads('', { fault: 'too_old' });
    await olive.post(`${path}/replay`);
    await reads('', { fault: 'failed', attempts: 2 });
  });
});

describe("an operator's action", () => {
  const decide = route({
    method: 'POST',
    path: '/api/notes/:id/decision',
    summary: 'Decide a note',
    roles: ['customer'],
    body: z.looseObject({
      approve: z.boolean(),
      fault: z.enum(['store', 'platform']).optional(),
      reason: z.union([z.literal('other'), z.string()]).optional(),
      limit: z.int().nullable().optional(),
      latitude: z.number().optional(),
      contact: z.object({ phone: z.int() }).optional(),
      taxId: z.string().optional(),
    }),
    handle: ({ transact, body }) =>
      transact('a', async (tx) => {
        noteAction(tx, { amount: 7000 });
        if (body.limit === 0) throw new Problem(409, 'refused', 'No.');
      }),
  });
  const PATH = '/api/notes/n1/decision';
  const actionsIn = async (replica, query = '') =>
    (await replica.as('operator', 'olive').get(`/api/operator-actions/notes${query}`)).items;

  test("keeps the body's choices and the handler's note, and nothing that was written", async () => {
    const replica = await start({ routes: [decide] });
    const personal = { reason: 'Ann was rude', latitude: 37.51, contact: { phone: 5550100 }, taxId: '1', pin: 1234 };
    await replica.as('operator', 'olive').post(PATH, { approve: false, fault: 'store', limit: null, ...personal });
    await replica.as('customer', 'ann').post(PATH, { approve: true });
    expect((await replica.as('operator', 'olive').send('POST', PATH, { approve: true, limit: 0 })).status).toBe(409);

    const [action, ...others] = await actionsIn(replica);
    expect(action).toMatchObject({ operator: 'olive', path: PATH, route: decide.path, summary: 'Decide a note' });
    expect(action.details).toEqual({ approve: false, fault: 'store', limit: null, amount: 7000 });
    expect(others).toEqual([]);
  });

  test('that 0.1.0 recorded is listed, and found by its path', async () => {
    const replica = await start();
    await replica.db.run`
      insert into kit.operator_actions (operator, method, path, correlation_id)
      values ('olive', 'POST', ${PATH}, 'c1'), ('otto', 'POST', '/api/other', 'c2')`;
    expect(await actionsIn(replica, `?path=${PATH}`)).toMatchObject([
      { operator: 'olive', route: null, details: null },
    ]);
  });
});

test('a call that hangs, and so has no error, is listed by its age before it is overdue', async () => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const call = outsideCall('pay', { perform: () => answered, record: async () => {} });
  const replica = await start({ calls: [call] });
  const list = async (query) => (await replica.as('operator', 'olive').get(`/api/outside-calls/notes${query}`)).items;
  try {
    await replica.db.transact('a', async (tx) => call.request(tx, 'a', {}));
    await replica.db.run`update kit.outside_calls set created_at = created_at - interval '11 seconds'`;
    expect(await list('?olderThanSeconds=10')).toMatchObject([{ name: 'pay', held: false, error: null }]);
    expect([await list(''), await list('?olderThanSeconds=100')]).toEqual([[], []]);
  } finally {
    answer();
  }
});
