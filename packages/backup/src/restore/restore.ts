import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Processor, processorOf } from '@tiffin/data-folder';
import { loadComponents } from '@tiffin/launcher';
import { claimDataFolder } from '@tiffin/stack';
import { errorMessage, reservePorts, Supervisor } from '@tiffin/system';
import { isInUse, readOwner } from '../folder.ts';
import { type Choice, choose, type Target } from './choose.ts';
import { checkDestination, clusterFolderOf, handBack, prepareDataFolder, putInPlace, takeOver } from './destination.ts';
import { checkStack, hasSandboxData, planStack, startStack } from './private-stack.ts';
import { reconcile } from './reconcile.ts';
import { reconciledText } from './reconciled-text.ts';
import { momentReached, type Replay, startReplay } from './replay.ts';
import { unpack } from './unpack.ts';

export interface RestoreOptions extends Target {
  data: string;
  pgdata?: string;
}

const NO_SANDBOX = 'The sandbox has no data, so there is nothing to reconcile with.';

/** The refusal for each processor that a backup may have used. Any other processor would report every payment as gone. */
const WRONG_PROCESSOR: Record<Processor, string> = {
  sandbox: "This backup's payments are the sandbox's, which Stripe does not know. Unset TIFFIN_STRIPE_KEY.",
  test: 'A restore ends by reconciling with Stripe, so it needs TIFFIN_STRIPE_KEY: for this backup, a test key.',
  live: 'A restore ends by reconciling with Stripe, so it needs TIFFIN_STRIPE_KEY: for this backup, a live key.',
};

const notReconciled = (moment: Date, error: unknown): string =>
  `Reconciling failed: ${errorMessage(error)}\n` +
  `Before you let customers in, run: tiffin reconcile --since ${moment.toISOString()}`;

function open(path: string): string {
  if (existsSync(path) && readOwner(path)) return realpathSync(path);
  throw new Error(`${path} holds no backup. Name the folder that tiffin backup was given.`);
}

/** Runs `work` while a server has the restored databases. */
async function withRestored<T>(
  choice: Choice,
  replay: Replay,
  logsFolder: string,
  work: (moment: Date) => T | Promise<T>,
): Promise<T> {
  const server = startReplay(await unpack(choice, replay.cluster, logsFolder), replay);
  try {
    return await work(await momentReached(server, choice, replay));
  } finally {
    await server.stop();
  }
}

/** Restores into a temporary folder, and starts no service, so it is safe beside the running stack. */
export async function tryRestore(path: string, { until, salvage }: Target): Promise<Date> {
  const choice = choose(open(path), { until, salvage });
  const workspace = mkdtempSync(join(tmpdir(), 'tiffin-restore-'));
  // No later run would find this copy of the data.
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      rmSync(workspace, { recursive: true, force: true, maxRetries: 5 });
      process.exit(1);
    });
  }
  try {
    const replay = { cluster: join(workspace, 'cluster'), port: (await reservePorts(workspace, 1)).first, until };
    return await withRestored(choice, replay, workspace, (moment) => moment);
  } finally {
    await rm(workspace, { recursive: true, force: true });
  }
}

export async function restore(path: string, { data, pgdata, until, salvage }: RestoreOptions): Promise<void> {
  const backup = open(path);
  if (await isInUse(backup)) {
    throw new Error(
      `The stack in ${readOwner(backup)?.dataFolder} is still running, and two must not act on the same payments. ` +
        'Stop it first, or try the backup with --dry-run.',
    );
  }
  const choice = choose(backup, { until, salvage });
  const { facts } = choice;
  if (processorOf(process.env) !== facts.processor) throw new Error(WRONG_PROCESSOR[facts.processor]);

  const { folder: dataFolder, ledger } = await claimDataFolder(data, facts.hasPrivateCluster ? 'up' : 'run');
  const logsFolder = join(dataFolder, 'logs');
  const supervisor = new Supervisor({ logsFolder, ledger });
  let workspace: string | undefined;
  try {
    const clusterFolder = clusterFolderOf(facts, dataFolder, pgdata);
    await checkDestination(backup, dataFolder, clusterFolder);
    const folder = (workspace = `${clusterFolder}.restoring`);
    await rm(folder, { recursive: true, force: true });
    mkdirSync(folder, { mode: 0o700 });
    const components = await loadComponents();
    const plan = await planStack(components, facts, dataFolder, folder);
    checkStack(components, plan);
    prepareDataFolder(backup, dataFolder, facts);

    const replay = { cluster: join(folder, 'cluster'), port: plan.ports.postgres, until };
    const report = await withRestored(choice, replay, logsFolder, async (moment) => {
      const reached = `Restored every database to ${moment.toISOString()}.\n\n`;
      if (facts.processor === 'sandbox' && !hasSandboxData(dataFolder)) return reached + NO_SANDBOX;
      console.error('Reconciling with the processor...');
      try {
        return reached + reconciledText(await reconcile(await startStack(supervisor, plan, folder), moment));
      } catch (error) {
        // Money may have moved by now, and only these databases know of it, so they are kept.
        process.exitCode = 1;
        return reached + notReconciled(moment, error);
      } finally {
        await supervisor.stop();
      }
    });
    await putInPlace(dataFolder, replay.cluster, clusterFolder);
    const next = facts.hasPrivateCluster ? 'Start tiffin up as before' : 'Start PostgreSQL, and then Tiffin';
    console.log(`${report}\n\n${next}. ${takeOver(backup, dataFolder)}`);
  } finally {
    if (workspace) await rm(workspace, { recursive: true, force: true });
    ledger.release();
    if (workspace) handBack(backup, dataFolder);
  }
}
