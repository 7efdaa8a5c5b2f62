import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { command, commands, saga } from '@tiffin/kit';
import { z } from 'zod';
import { loadComponents, unansweredCommands } from './components.ts';

const folder = mkdtempSync(join(tmpdir(), 'tiffin-services-'));
writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
const PATHS = { order: '/api/orders/:id', reviews: '/api/orders/:id/review', twin: '/api/orders/:orderId' };
for (const [name, path] of Object.entries(PATHS)) {
  const component = { name, definition: { routes: [{ method: 'GET', path }] } };
  mkdirSync(join(folder, name, 'src'), { recursive: true });
  writeFileSync(join(folder, name, 'src/index.js'), `export default ${JSON.stringify(component)};`);
}
process.env.TIFFIN_SERVICES_FOLDER = folder;

afterAll(() => {
  delete process.env.TIFFIN_SERVICES_FOLDER;
  rmSync(folder, { recursive: true });
});

test('services may share a prefix, and two with the same route stop the start', async () => {
  expect(await loadComponents(['order', 'reviews'])).toHaveLength(2);
  await expect(loadComponents()).rejects.toMatchObject({
    name: 'StartRefused',
    message: expect.stringContaining('GET /api/orders/{} is served by order and twin'),
  });
});

test('services without a gateway get the plain one', async () => {
  expect(await loadComponents(['gateway'])).toMatchObject([{ name: 'gateway', start: expect.any(Function) }]);
});

test("a saga's command that no service handles is named", () => {
  const step = () => command(z.object({ id: z.string() }), ({ id }) => id);
  const rooms = commands('rooms', { Hold: step(), Release: step(), Confirm: step() });
  const book = saga('book', { version: 1 })
    .begin('save')
    .step('hold', rooms.Hold, { undo: rooms.Release })
    .pivot('confirm', rooms.Confirm);
  const receivers = [{ topic: rooms.Hold.topic, handled: ['Hold', 'Confirm'] }];
  expect(unansweredCommands([{ definition: { sagas: [book] } }, { receivers }])).toEqual([
    'the saga book sends Release, and no services/rooms/src/index.ts handles it',
  ]);
});
