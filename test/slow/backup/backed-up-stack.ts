import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStackFile } from '@tiffin/data-folder';
import { eventually } from '../../support/eventually.ts';
import { CHECKOUT, lastingPort, run, TIFFIN, temporaryFolder, UpProcess } from '../up-process.ts';

export const MAIN = join(CHECKOUT, 'dist/packages/cli/src/main.js');

/** Gives the exit code and the output, whatever they are. */
export const command = (args, env = {}) =>
  new Promise((resolve) =>
    execFile(process.execPath, [MAIN, ...args], { env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );

export function succeeded({ code, stdout, stderr }) {
  if (code !== 0) throw new Error(`It exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

export const refusal = (pattern) => ({ code: 1, stdout: '', stderr: expect.stringMatching(pattern) });

export const momentIn = ({ stdout }) => Date.parse(/every database to (\S+Z)/.exec(stdout)[1]);

/** A `tiffin up` whose backups are on. */
export async function backedUpStack(flags = []) {
  const [data, backup] = [join(temporaryFolder(), 'data'), join(temporaryFolder(), "Tiffin's 100% backup")];
  const tiffin = (...args) => command([...args, '--data', data]);
  const up = [...TIFFIN, 'up', ...flags, ...(await lastingPort())];
  const stack = {
    data,
    backup,
    tiffin,
    // The currency is not the default, so a restore must take it from the backup.
    launch: () => new UpProcess(up, data, { env: { TIFFIN_STEP_TIMEOUT: '10m', TIFFIN_CURRENCY: 'JPY' } }),
    start: async () => (stack.up = await stack.launch().ready()),
    stop: () => stack.up.signalGroup('SIGINT'),
    /** Waits until all that has been committed is archived, and gives a moment after it. */
    async archived() {
      const now = new Date().toISOString();
      await eventually(async () => {
        const { code, stdout } = await tiffin('backup', '--check');
        expect({ code, stdout }).toMatchObject({ code: 0 });
        expect(Date.parse(/up to +(\S+)/.exec(stdout)[1])).toBeGreaterThan(Date.parse(now));
      });
      return now;
    },
    /** The pg_receivewal that writes to a backup. */
    async receiver(folder = backup) {
      const lines = (await run(['ps', '-A', '-ww', '-o', 'pid=,ppid=,args='])).split('\n');
      const line = lines.find((it) => it.includes('pg_receivewal') && it.includes(folder));
      const [pid, parent] = line.trim().split(/ +/).map(Number);
      return { pid, parent, line };
    },
    stallArchive: async () => process.kill((await stack.receiver()).pid, 'SIGSTOP'),
    /** Kills every part at once, and deletes PostgreSQL's files. */
    async loseData() {
      const { parts } = readStackFile(data);
      const killed = stack.up.signalGroup('SIGKILL');
      for (const { pid } of parts) {
        try {
          process.kill(-pid, 'SIGKILL');
        } catch {
          // It has died with its parent.
        }
      }
      await killed;
      rmSync(join(data, 'postgres'), { recursive: true, force: true, maxRetries: 10 });
    },
  };
  await stack.start();
  expect(succeeded(await tiffin('backup', backup))).toContain('being archived');
  return stack;
}
