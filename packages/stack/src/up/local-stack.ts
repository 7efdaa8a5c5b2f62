import { join } from 'node:path';
import { ensureSecrets, mintToken, removeStackFile, writeStackFile } from '@tiffin/data-folder';
import { checkSettings, type Component } from '@tiffin/kit';
import { loadComponents, statefulOf, unansweredCommands } from '@tiffin/launcher';
import { monitorSettings } from '@tiffin/monitor';
import { readProvisionSettings } from '@tiffin/provision';
import { holdPort, importFromApp, localUrl, type ProcessLedger, reservePorts, Supervisor } from '@tiffin/system';
import { keepBackingUp } from '../keep-backing-up.ts';
import {
  ignoredSettings,
  monitorEnvironment,
  type Plan,
  provisionEnvironment,
  serviceEnvironment,
  type StandIns,
} from '../plan/environment.ts';
import { layOut, portsNeeded, type Shape } from '../plan/layout.ts';
import { startParts } from './start-parts.ts';
import { welcomeText } from './welcome.ts';

export interface UpOptions {
  cdc: boolean;
  relay?: boolean;
  port: number;
  data: string;
  demo: boolean;
  replicas: number;
}

/** What an app's demo gets. */
export interface DemoStack {
  url: string;
  tokenOf(this: void, role: string, id: string): Promise<string>;
}

/** Has the app add its demo data, and gives its text on what to try. */
async function runDemo({ ports, dataFolder }: Plan): Promise<string | undefined> {
  const demo = await importFromApp<{ default: (stack: DemoStack) => Promise<string | undefined> }>('demo');
  try {
    return await demo?.default({ url: localUrl(ports.public), tokenOf: (role, id) => mintToken(dataFolder, role, id) });
  } catch (error) {
    console.error("The app's demo failed. --no-demo starts without it.");
    throw error;
  }
}

async function makePlan(
  { data: dataFolder, cdc, relay, replicas, port }: UpOptions,
  components: Component[],
): Promise<Plan> {
  const services = components.map(({ name }) => name);
  const shape: Shape = { services, replicas, transport: relay ? 'relay' : cdc ? 'kafka' : 'embedded' };
  const stateful = statefulOf(components);
  if (stateful.length === 0) throw new Error('There is no service to run. Add one with tiffin new service.');
  // The block is ours until this process ends.
  const { first } = await reservePorts(dataFolder, portsNeeded(shape));
  const secrets = ensureSecrets(dataFolder, services);
  const plan = { ...layOut(shape, first, port), dataFolder, secrets, stateful, userEnv: process.env };
  const standIns = await importFromApp<{ default: (plan: Plan) => Promise<StandIns> }>('standIns');
  return { ...plan, standIns: await standIns?.default(plan) };
}

/** Finds a bad setting now, rather than after the slow parts have started. */
function checkPlan(plan: Plan, components: Component[]): void {
  for (const name of ignoredSettings(plan.userEnv)) console.error(`Ignoring ${name}: the local stack sets its own.`);
  for (const fault of unansweredCommands(components)) console.error(`Warning: ${fault}.`);
  for (const process of plan.processes) {
    const itsComponents = components.filter(({ name }) => process.services.includes(name));
    checkSettings(itsComponents, serviceEnvironment(plan, process));
  }
  if (plan.transport !== 'embedded') monitorSettings({ env: monitorEnvironment(plan) });
  readProvisionSettings(components, provisionEnvironment(plan));
}

/** Every service and its servers, in a data folder that this process has claimed. */
export class LocalStack {
  private readonly options: UpOptions;
  private readonly supervisor: Supervisor;
  /** Set once the stack is ready. */
  private publish?: () => void;

  constructor(options: UpOptions, ledger: ProcessLedger) {
    this.options = options;
    this.supervisor = new Supervisor({
      logsFolder: join(options.data, 'logs'),
      ledger,
      onRestart: (message) => console.error(message),
      onChange: () => this.publish?.(),
    });
  }

  /** Starts the stack and never resolves. Rejects if it cannot start or a part fails for good. */
  async run(): Promise<void> {
    const { signal } = this.supervisor;
    const failed = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason as Error)));
    await Promise.all([failed, this.start()]);
  }

  async stop(): Promise<void> {
    const stopped = this.supervisor.stop();
    removeStackFile(this.options.data);
    await stopped;
  }

  private async start(): Promise<void> {
    const { options, supervisor } = this;
    const { data: dataFolder, demo } = options;
    removeStackFile(dataFolder);
    const releasePublicPort = options.port ? await holdPort(options.port) : async (): Promise<void> => {};
    const components = await loadComponents();
    const plan = await makePlan(options, components);
    checkPlan(plan, components);
    plan.standIns?.onStart?.();

    console.error(`Starting Tiffin in ${dataFolder}...`);
    await startParts(supervisor, plan, components, releasePublicPort);
    keepBackingUp(dataFolder, provisionEnvironment(plan));
    const welcome = welcomeText(plan, demo ? await runDemo(plan) : undefined);

    supervisor.signal.throwIfAborted();
    const [url, stripeKey] = [localUrl(plan.ports.public), plan.standIns?.stripeKey];
    this.publish = (): void => writeStackFile(dataFolder, { url, stripeKey, parts: supervisor.parts() });
    this.publish();
    console.log(`\n${welcome}`);
  }
}
