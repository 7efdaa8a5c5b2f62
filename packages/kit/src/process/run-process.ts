import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Router } from 'express';
import { collectDefaultMetrics, Gauge } from 'prom-client';
import { listen, portSchema } from '../http/listen.ts';
import { processLog } from '../log.ts';
import { StartRefused, setting, type Env } from '../settings.ts';
import { startTracing, tracesUrl } from '../tracing/start-tracing.ts';
import { checkAll } from './check-all.ts';
import type { Component } from './component.ts';
import { internalApp, type ProcessState } from './internal-app.ts';
import { chooseTransport } from './transport.ts';

const internalPort = setting(
  {
    /** @setting The internal port, with `/api`, `/internal`, `/metrics` and the probes. */
    TIFFIN_PORT: portSchema,
  },
  (values) => values.TIFFIN_PORT,
);

/** Whatever is cut off after this was never acknowledged, and is done again. */
const STOP_WITHIN_MS = 10_000;

const serviceCount = (components: readonly Component[]): number => components.filter((it) => it.migrations).length;

/** Throws `StartRefused`, naming each bad setting, if these components could not start with this environment. */
export function checkSettings(components: readonly Component[], env: Env): void {
  checkAll([
    ...[processLog, internalPort, tracesUrl].map((read) => () => read({ env })),
    () => chooseTransport(env, serviceCount(components)),
    ...components.map((component) => () => component.checkSettings(env)),
  ]);
}

/** Starts the components in this process, and gives the function that stops them. */
async function startComponents(components: readonly Component[], env: Env): Promise<() => Promise<void>> {
  checkSettings(components, env);
  const log = processLog({ env });
  const stopTracing = await startTracing(env);
  const transport = chooseTransport(env, serviceCount(components));
  const state: ProcessState = { phase: 'starting', running: new Map() };
  const routes = Router();
  const app = internalApp(state, routes, log);
  const local = new Map(components.map(({ name }) => [name, app]));
  // First, so that /healthz answers during a long migration.
  const stopListening = await listen(env, internalPort({ env }), app);
  await Promise.all(
    components.map(async (component) => {
      const running = await component.start({ env, transport, local, log: log.child({ service: component.name }) });
      state.running.set(component.name, running);
      if (running.router) routes.use(running.router);
    }),
  );
  state.phase = 'running';
  log.info({ services: [...state.running.keys()] }, 'started');
  return async () => {
    state.phase = 'stopping';
    await Promise.all([...state.running.values()].map(async (running) => running.drain?.()));
    setTimeout(() => process.exit(1), STOP_WITHIN_MS);
    await stopListening();
    await Promise.all([...state.running.values()].map((running) => running.stop()));
    await stopTracing();
    log.info('stopped');
  };
}

/**
 * @setting TIFFIN_VERSION [Tiffin's own] The version that `tiffin status` and the metrics show.
 */
function exportBuildInfo(components: readonly Component[], env: Env): void {
  const version =
    env.TIFFIN_VERSION || (createRequire(import.meta.url)('tiffin/package.json') as { version: string }).version;
  const info = new Gauge({
    name: 'tiffin_build_info',
    help: 'The running version.',
    labelNames: ['service', 'version'],
  });
  for (const { name } of components) info.set({ service: name, version }, 1);
}

/** EX_CONFIG: tells a supervisor that a restart will not help. */
const EXIT_START_REFUSED = 78;

/** Runs the components until SIGINT or SIGTERM, then ends the process. */
export async function runProcess(components: readonly Component[]): Promise<void> {
  // On a large machine V8 lets the heap grow to four times what is live before it collects. Much less than
  // this keeps it marking for most of the time under load.
  setFlagsFromString('--heap-growing-percent=80');
  collectDefaultMetrics({ eventLoopMonitoringPrecision: 500 });
  exportBuildInfo(components, process.env);
  const signalled = new Promise<undefined>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve(undefined));
  });
  try {
    const stop = await Promise.race([startComponents(components, process.env), signalled]);
    await signalled;
    await stop?.();
    process.exit(0);
  } catch (error) {
    if (!(error instanceof StartRefused)) throw error;
    process.stderr.write(`${error.message}\n`, () => process.exit(EXIT_START_REFUSED));
    await signalled;
  }
}
