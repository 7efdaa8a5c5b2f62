import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { z } from 'zod';
import { once } from '../src/http/idempotency.ts';
import { route } from '../src/index.ts';
import { useTestService } from './test-service.ts';

const start = useTestService();

test('a repeat gets the first answer, also one with a time from the database', async () => {
  const stamp = route({
    method: 'POST',
    path: '/api/stamps',
    summary: 'Stamp',
    roles: ['customer'],
    response: z.object({ at: z.date() }),
    handle: ({ transact }) => transact('stamp', (tx) => tx.one`select clock_timestamp() as at`),
  });
  const customer = (await start({ routes: [stamp] })).as('customer', 'ann');
  const send = () => customer.post('/api/stamps', {}, { 'idempotency-key': 'one' });
  const first = await send();
  expect([first, await send()]).toEqual([{ at: expect.stringMatching(/^\d{4}-.*Z$/) }, first]);
});

test('any result of JSON and dates comes back as it was, the first time and the second', async () => {
  const { db } = await start();
  const date = fc.date({ noInvalidDate: true });
  const values = [fc.constant(null), fc.boolean(), fc.integer(), fc.string(), date, date.map((it) => it.toJSON())];
  const results = fc.option(fc.anything({ values, key: fc.stringMatching(/^[a-z]{1,5}$/) }), { nil: undefined });
  const property = fc.asyncProperty(results, async (result) => {
    const key = { id: randomUUID(), fingerprint: '' };
    const request = (value) => db.transact(key.id, (tx) => once(tx, key, async () => value));
    expect([await request(result), await request('another')]).toEqual([result, result]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
