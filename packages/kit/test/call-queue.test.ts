import { outsideCall } from '../src/index.ts';
import { eventually, useTestService } from './test-service.ts';

const start = useTestService();

test("a replica takes only the calls that it has room for, and a call's sequel keeps its place", async () => {
  const made = [];
  let room = 0;
  const call = outsideCall('charge', {
    room: () => room,
    async perform({ key, step }) {
      room = 0;
      made.push(`${step} ${key}`);
    },
    async record(tx, { key, step }) {
      if (step === 'create') call.request(tx, key, { key, step: 'confirm' });
      tx.afterCommit(() => (room = 1));
    },
  });
  const { db } = await start({ calls: [call] });
  for (const key of ['a', 'b']) await db.transact(key, async (tx) => call.request(tx, key, { key, step: 'create' }));
  expect(made).toEqual([]);
  room = 1;
  await eventually(() => expect(made).toEqual(['create a', 'confirm a', 'create b', 'confirm b']));
});
