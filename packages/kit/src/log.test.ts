import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const folder = mkdtempSync(join(tmpdir(), 'tiffin-log-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('a log that has no room ends no process, and goes on once there is room', () => {
  const file = join(folder, 'log');
  const contents = `
    import { truncateSync } from 'node:fs';
    import { setImmediate as turn } from 'node:timers/promises';
    import { processLog } from './log.ts';
    const log = processLog({ env: {} });
    for (let n = 0; n < 500; n++) await turn(log.info('far more than fits'));
    truncateSync(process.argv[1]);
    log.info('room again');
    await turn();
    process.exit(0);`;
  const stdin = { contents, resolveDir: 'packages/kit/src' };
  const [{ text }] = buildSync({
    stdin,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
  }).outputFiles;
  // The shell limits the size of files, which makes a write fail as a full disk does.
  const script = 'ulimit -f 1; exec "$0" --input-type=module --eval "$1" "$2" >> "$2"';
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, text, file], {
    timeout: 60_000,
    killSignal: 'SIGKILL',
  });
  expect([status, String(stderr)]).toEqual([0, '']);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ msg: 'room again' });
});
