import { subscribe } from '../src/index.ts';
import { useTracer } from '../src/tracing/span.ts';
import { noteEvents, noted, useTestService, writeNote } from './test-service.ts';

const start = useTestService();
let ended;

beforeEach(() => {
  ended = [];
  useTracer({
    start(_service, trace, { name, attributes }) {
      const span = { name, key: attributes?.['tiffin.key'] };
      return { trace, set() {}, fail: (error) => (span.error = error), end: () => ended.push(span) };
    },
  });
});
afterEach(() => useTracer(undefined));

test('a split batch leaves one span for each message that applied or failed, and none for a duplicate', async () => {
  async function Noted(tx, note) {
    if (note.key === 'bad') throw new TypeError('broken');
    await writeNote(tx, note);
  }
  const { inbox } = await start({ subscriptions: [subscribe(noteEvents, { Noted })] }, { TIFFIN_RETRY_ATTEMPTS: '1' });
  const first = noted('a', '');
  await inbox.receive([first, noted('bad', ''), noted('bad', 'waits'), noted('b', ''), first]);
  expect(ended).toEqual([
    { name: 'process Noted', key: 'a' },
    { name: 'process Noted', key: 'bad', error: 'TypeError' },
    { name: 'process Noted', key: 'b' },
  ]);
});

test('a job has a span only if it causes further work', async () => {
  const { db } = await start();
  await db.transact('a', (tx) => tx.all`select from notes`);
  expect(ended).toEqual([]);
  await db.transact('a', async (tx) => tx.publish(noteEvents.Noted, { key: 'a', text: '' }));
  expect(ended).toEqual([{ name: 'job' }]);
});
