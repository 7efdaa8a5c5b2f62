import { z } from 'zod';
import { route } from '../src/index.ts';
import { eventually, useTestService } from './test-service.ts';

const start = useTestService();

test("large bodies take turns, hold up no small one, and are refused once too many of a caller's wait", async () => {
  let [release, begun] = [undefined, 0];
  const released = new Promise((resolve) => (release = resolve));
  const save = route({
    method: 'PUT',
    path: '/api/text',
    summary: 'Save a text',
    roles: [],
    body: z.object({ text: z.string() }),
    maxBodyBytes: 1024 * 1024,
    async handle({ body }) {
      if (body.text === 'small') return;
      begun++;
      await released;
    },
  });
  const operator = (await start({ routes: [save] })).as('operator');
  const statuses = [];
  const send = async (text) => statuses.push((await operator.send('PUT', '/api/text', { text })).status);
  const large = Array.from({ length: 17 }, () => send('x'.repeat(300_000)));
  try {
    await eventually(() => expect(statuses).toEqual([503]));
    await send('small');
    expect([statuses, begun]).toEqual([[503, 204], 1]);
  } finally {
    release();
  }
  await Promise.all(large);
  expect(begun).toBe(16);
});
