import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readSecrets } from '@tiffin/data-folder';
import { withAccount } from '../support/card-processor.ts';
import { eventually } from '../support/eventually.ts';
import { bookExceptions } from '../support/settlement.ts';
import { dataFolder, isCdc, kill, operator, reads, sql, tiffin, url, whileFrozen } from '../support/stack.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Without the `--data` that `tiffin` adds. */
const status = (args, env) =>
  new Promise((resolve) =>
    execFile(process.execPath, ['dist/packages/cli/src/main.js', 'status', ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );

// The stack is shared, and an earlier suite may have left some.
async function discardDeadLetters() {
  for (const service of Object.keys(readSecrets(dataFolder).services).filter((name) => name !== 'gateway')) {
    const path = `/api/dead-letters/${service}`;
    for (const { id } of (await operator.get(path)).items) await operator.post(`${path}/${id}/discard`);
  }
}

test('a healthy stack has a row for each service', async () => {
  const { code, stdout } = await eventually(async () => {
    await discardDeadLetters();
    await bookExceptions();
    const result = await tiffin('status');
    expect(result.stdout).toContain('Healthy.');
    return result;
  });
  expect(code).toBe(0);
  const cells = (start) =>
    stdout
      .split('\n')
      .find((line) => line.startsWith(start))
      .split(/ {2,}/);
  const pipeline = isCdc ? ['CONNECTOR', 'SLOT LAG', 'CONSUMER LAG'] : [];
  expect(cells('SERVICE')).toEqual(['SERVICE', 'READY', 'VERSION', ...pipeline, 'DEAD LETTERS']);
  const flow = isCdc ? ['running', expect.stringMatching(/B$/), expect.stringMatching(/^\d+$/)] : [];
  expect(cells('order')).toEqual(['order', '1/1', version, ...flow, '0']);
});

// The monitor's suite makes the CDC stack unhealthy.
if (!isCdc) {
  test('a dead letter makes it unhealthy, also through the public API', async () => {
    const [id, token] = [randomUUID(), await operator.token];
    await sql(
      'kitchen',
      `insert into kit.parked (id, topic, key, body, attempts, dead, fault, error)
     values ($1, 'tiffin.kitchen.commands', 'status', '', 1, true, 'failed', 'Set aside by a test')`,
      [id],
    );
    try {
      await eventually(async () => {
        const [local, remote] = await Promise.all([
          tiffin('status', '--json'),
          status(['--url', url], { TIFFIN_TOKEN: token }),
        ]);
        expect([local.code, remote.code]).toEqual([1, 1]);
        const report = JSON.parse(local.stdout);
        expect(report).toMatchObject({ healthy: false, problems: [expect.stringContaining('kitchen: 1 dead letter')] });
        expect(report.services.find(({ name }) => name === 'kitchen').deadLetters).toBe(1);
        expect(remote.stdout).toMatch(/^kitchen +yes +1$/m);
        expect(remote.stdout).toContain('need --namespace');
      });
    } finally {
      await operator.post(`/api/dead-letters/kitchen/${id}/discard`);
    }
  });

  test('a Stripe account that cannot transfer makes it unhealthy from the start', async () => {
    const restartWith = (problem) =>
      kill('settlement').then(() => reads('/api/settlement/stripe-account', { problem }));
    try {
      await withAccount({ default_currency: 'usd' }, async () => {
        await restartWith({ reason: 'currency' });
        await eventually(async () => {
          const remote = status(['--url', url], { TIFFIN_TOKEN: await operator.token });
          for (const { code, stdout } of await Promise.all([tiffin('status'), remote])) {
            expect(stdout).toContain('settlement: cannot transfer in TIFFIN_CURRENCY: the account settles in another');
            expect(code).toBe(1);
          }
        });
      });
    } finally {
      await restartWith(null);
    }
  });

  test('a frozen part leaves gaps', async () => {
    const { code, stdout } = await whileFrozen('order', () => tiffin('status'));
    expect(code).toBe(1);
    expect(stdout).toMatch(/^order +0\/1 +\? +\?$/m);
    expect(stdout).toContain('order: 0 of 1 replicas ready');
  });
}
