import { readSecrets } from '@tiffin/data-folder';
import pg from 'pg';
import { eventually } from '../../support/eventually.ts';
import { lastingPort, TIFFIN, temporaryFolder, UpProcess } from '../up-process.ts';

// No order may time out while a test keeps it waiting.
const SETTINGS = { TIFFIN_STEP_TIMEOUT: '10m', TIFFIN_MONITOR_INTERVAL: '500ms' };

/** The tools of test/support, pointed at the stack in `data`. */
export async function toolsFor(data) {
  process.env.TIFFIN_TEST_EMBEDDED = data;
  const support = { ...(await import('../../support/stack.ts')), ...(await import('../../support/shop.ts')) };
  const shop = await support.openShop({ stock: 10_000 });

  async function audit(...args) {
    const { stdout, stderr } = await support.tiffin('audit', '--json', ...args);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout).findings;
  }

  return {
    ...support,
    data,
    shop,
    audit,
    placeSome: (count = 8) => Promise.all(Array.from({ length: count }, () => shop.place())),
    async expectRecovered(orders) {
      for (const { id } of orders) await support.reads(`/api/orders/${id}`, { state: 'APPROVED' });
      expect(await audit()).toEqual([]);
      await eventually(async () => expect((await support.tiffin('status')).stdout).toContain('Healthy.'));
    },
    async resend() {
      expect(await support.tiffin('resend')).toMatchObject({ code: 0, stderr: '' });
    },
  };
}

/** Starts a stack that a suite may wreck, with the tools of test/support pointed at it. */
export async function ownStack(flags = [], settings = {}) {
  const data = temporaryFolder();
  const command = [...TIFFIN, 'up', '--no-demo', ...(await lastingPort())];
  const start = (more) => new UpProcess([...command, ...more], data, { env: { ...SETTINGS, ...settings } }).ready();
  let up = await start(flags);

  const adminUrl = (database) =>
    `${up.part('postgres').url.replace('//', `//postgres:${readSecrets(data).postgresPassword}@`)}/${database}`;

  return {
    ...(await toolsFor(data)),
    adminUrl,
    replicasOf: (service) => up.stack.parts.filter(({ name }) => name === service),
    async restart(more, whileDown = () => {}) {
      await up.signalGroup('SIGINT');
      whileDown();
      up = await start(more);
    },
    async asAdmin(text, database = 'postgres') {
      const client = new pg.Client(adminUrl(database));
      await client.on('error', () => {}).connect();
      return client
        .query(text)
        .then(({ rows }) => rows)
        .finally(() => client.end());
    },
  };
}
