import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureSecrets, writeStackFile } from '@tiffin/data-folder';
import { sandboxOf } from '@tiffin/marketplace';
import { layOut, serviceEnvironment } from '@tiffin/stack';
import { launch, localUrl, LOOPBACK, reservePorts, waitForHttp } from '@tiffin/system';
import { monitorEnvironment, provisionEnvironment } from '../../../packages/stack/src/plan/environment.ts';
import { CHECKOUT, TIFFIN } from '../up-process.ts';

/** Tiffin's processes on servers that the test provides, with kitchen in one of its own. Each start reads `settings`. */
export async function ownServices(dataFolder) {
  const services = readdirSync(join(CHECKOUT, 'services'));
  const block = await reservePorts(dataFolder, 30);
  const layout = layOut({ services, transport: 'kafka', replicas: 1 }, block.first, 0);
  const app = { ...layout.processes[0], services: services.filter((name) => name !== 'kitchen') };
  const kitchen = { ...layout.processes[1], services: ['kitchen'] };
  const plan = {
    ...layout,
    processes: [app, kitchen],
    dataFolder,
    secrets: ensureSecrets(dataFolder, services),
    stateful: services.filter((name) => name !== 'gateway'),
    userEnv: {},
  };
  plan.standIns = sandboxOf(plan);
  const parts = {
    sandbox: { args: ['sandbox'], port: plan.ports.standIn, env: plan.standIns.parts[0].env, path: '/healthz' },
    kitchen: { args: ['serve', 'kitchen'], port: kitchen.port, env: serviceEnvironment(plan, kitchen) },
    app: { args: ['serve', ...app.services], port: app.port, env: serviceEnvironment(plan, app) },
    monitor: { args: ['monitor'], port: plan.monitorPort, env: monitorEnvironment(plan) },
  };
  const running = new Map();
  const settings = {};
  const run = (name, args, env) =>
    launch({ argv: [...TIFFIN, ...args], env: { ...env, ...settings } }, join(dataFolder, `${name}.log`));

  writeStackFile(dataFolder, {
    url: localUrl(plan.ports.public),
    stripeKey: plan.secrets.sandboxKey,
    parts: [
      ...Object.entries(parts).map(([name, { port }]) => ({ name, url: localUrl(port) })),
      { name: 'kafka', url: `${LOOPBACK}:${plan.ports.kafka}` },
    ],
  });

  return {
    plan,
    settings,
    sparePorts: [27, 28, 29].map((offset) => block.first + offset),
    provision(more) {
      running.set('provision', run('provision', ['provision'], { ...provisionEnvironment(plan), ...more }));
      return running.get('provision').exited;
    },
    restart: (...names) =>
      Promise.all(
        names.map(async (name) => {
          const { args, env, port, path = '/readyz' } = parts[name];
          await running.get(name)?.stop();
          running.set(name, run(name, args, env));
          await waitForHttp(name, localUrl(port) + path, {});
        }),
      ),
    stop: () => Promise.all([...running.values()].map((it) => it.stop())),
  };
}
