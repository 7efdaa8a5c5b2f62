import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureSecrets } from '@tiffin/data-folder';
import { layOut, serviceEnvironment } from '@tiffin/stack';
import standInsOf from './stand-ins.ts';

const services = ['gateway', 'payment'];
const dataFolder = mkdtempSync(join(tmpdir(), 'tiffin-test-'));
const secrets = ensureSecrets(dataFolder, services);
afterAll(() => rmSync(dataFolder, { recursive: true }));

async function environments(userEnv = {}) {
  const layout = layOut({ services, transport: 'kafka', replicas: 1 }, 100, 8080);
  const plan = { ...layout, dataFolder, secrets, stateful: ['payment'], userEnv };
  const standIns = await standInsOf(plan);
  const [gateway, payment] = plan.processes.map((process) => serviceEnvironment({ ...plan, standIns }, process));
  return { gateway, payment, link: Object.fromEntries(standIns.welcome)['Web app'] };
}

test('only the gateway has the sign-in tokens, and it has neither their key nor the signing key', async () => {
  const { gateway, payment, link } = await environments();
  expect(gateway.TIFFIN_LOCAL_TOKENS).toMatch(/^ey/);
  for (const secret of [link.split('#key=')[1], secrets.signingKey.d])
    expect(JSON.stringify(gateway)).not.toContain(secret);
  expect(payment).not.toHaveProperty('TIFFIN_LOCAL_TOKENS');
});

test("the gateway is told of the stack's own sandbox and no other", async () => {
  const { gateway } = await environments({ TIFFIN_SANDBOX_URL: 'http://other.example' });
  expect(gateway.TIFFIN_SANDBOX_URL).toBe('http://127.0.0.1:102');
});

test("a user's own Stripe key comes with nothing of the sandbox", async () => {
  const userEnv = { TIFFIN_STRIPE_KEY: 'sk_test_own', TIFFIN_SANDBOX_URL: 'http://other.example' };
  for (const env of Object.values(await environments(userEnv)).slice(0, 2)) {
    expect(Object.entries(env).filter(([name]) => /STRIPE|SANDBOX/.test(name))).toEqual([
      ['TIFFIN_STRIPE_KEY', 'sk_test_own'],
    ]);
  }
});
