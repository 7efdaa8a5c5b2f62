import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import {
  backupProblemLog,
  type BackupRequest,
  type BackupStatus,
  processorOf,
  readBackupRequest,
  readBackupStatus,
  readSecrets,
  writeBackupStatus,
} from '@tiffin/data-folder';
import { withClient } from '@tiffin/kit';
import { errorMessage } from '@tiffin/system';
import { HEARTBEAT_MS, type Owner, readOwner, Series, touch, writeOwner } from '../folder.ts';
import { PostgresTools } from '../postgres-tools.ts';
import { type Archive, streamWal, takeBase, usableBase, WalGap } from './archive.ts';
import { prune } from './prune.ts';
import { type Cluster, describeCluster, sourceOf } from './source.ts';

const BASE_EVERY_MS = 24 * 60 * 60 * 1000;
const BASE_RETRY_MS = 5 * 60 * 1000;
/** The processor's keys and the SMTP login are never written down, and the rest of these are in the secrets or of no use to a restore. */
const NOT_KEPT = /(SECRET|TOKEN|PASSWORD|_KEY|_SMTP_URL|_BIN|_CACHE|_FOLDER)$/;

/** Does what DIR/backup.json asks for. */
class Keeper {
  private readonly dataFolder: string;
  private readonly env: NodeJS.ProcessEnv;
  private status: BackupStatus = {};

  constructor(dataFolder: string, env: NodeJS.ProcessEnv) {
    [this.dataFolder, this.env] = [dataFolder, env];
  }

  /** Works until the request changes or something fails. */
  async attempt(): Promise<void> {
    const request = readBackupRequest(this.dataFolder);
    if (!request) return;
    const last = readBackupStatus(this.dataFolder);
    this.status = last.request?.folder === request.folder ? last : {};
    if (!isDeepStrictEqual(last.request, request)) this.report({ request, problem: undefined });
    try {
      await this.archive(request);
    } catch (error) {
      if (!(error instanceof WalGap)) return this.report({ problem: errorMessage(error) });
      console.error(`backup: the WAL has a gap, so a new base backup follows (${error.message})`);
      this.report({ series: undefined, newestBase: undefined });
    }
  }

  /** The folder is never made here: if it is missing, its disk may not be mounted. */
  checkOwner(folder: string): Owner {
    const owner = readOwner(folder);
    if (!owner) throw new Error(`${folder} holds no backup any more. Mount its disk, or run tiffin backup again`);
    if (owner.dataFolder !== this.dataFolder) throw new Error(`${folder} is the backup of ${owner.dataFolder}`);
    return owner;
  }

  private report(news: BackupStatus): void {
    this.status = { ...this.status, ...news };
    if (readBackupRequest(this.dataFolder)) writeBackupStatus(this.dataFolder, this.status);
  }

  private checkCluster(folder: string, { systemId }: Cluster): void {
    const owner = this.checkOwner(folder);
    if (!owner.systemId) writeOwner(folder, { ...owner, systemId });
    else if (owner.systemId !== systemId)
      throw new Error(`${folder} is the backup of another PostgreSQL cluster. Restore it, or choose another folder`);
  }

  private openSeries(folder: string, { timeline }: Cluster): Series {
    const secrets = readSecrets(this.dataFolder);
    if (!secrets) throw new Error(`${this.dataFolder} has lost its secrets.json`);
    const [newest] = Series.allIn(folder);
    const [last, processor] = [newest?.facts, processorOf(this.env)];
    const fits =
      last?.timeline === timeline && last.processor === processor && isDeepStrictEqual(last.secrets, secrets);
    const goesOn = newest && newest.number === this.status.series && fits && existsSync(newest.wal);
    const series = goesOn ? newest : Series.begin(folder);
    const settings = Object.entries(this.env).filter(([name]) => name.startsWith('TIFFIN_') && !NOT_KEPT.test(name));
    series.facts = {
      timeline,
      secrets,
      settings: Object.fromEntries(settings),
      hasPrivateCluster: 'postgresPassword' in secrets,
      processor,
    };
    if (!goesOn) this.report({ series: series.number, newestBase: undefined });
    return series;
  }

  private async archive(request: BackupRequest): Promise<void> {
    this.checkOwner(request.folder);
    const source = sourceOf(this.env);
    await withClient(source.config, async (admin) => {
      const cluster = await describeCluster(admin);
      const tools = await PostgresTools.find(join(this.dataFolder, 'logs'), cluster.version);
      this.checkCluster(request.folder, cluster);
      // A full disk may have room after this. A failure shows after the next base backup, which prunes too.
      await prune(request.folder).catch(() => {});
      const series = this.openSeries(request.folder, cluster);
      const ending = new AbortController();
      const archive = { admin, source, cluster, series, tools, signal: ending.signal };
      let bases: Promise<void> | undefined;
      let baseProblem: string | undefined;

      const onMark = (): void => {
        if (!isDeepStrictEqual(readBackupRequest(this.dataFolder), request)) return ending.abort();
        this.checkOwner(request.folder);
        // Only now is it certain that the WAL begins before the base backup does.
        bases ??= keepBases(archive, request, (problem) => (baseProblem = problem)).catch(() => {});
        const newestBase = usableBase(archive)?.endedAt.toISOString();
        this.report({ archivedUpTo: series.archived?.at, newestBase, problem: baseProblem });
      };
      try {
        await streamWal(archive, onMark);
      } catch (error) {
        if (!ending.signal.aborted) throw error;
      } finally {
        ending.abort();
        await bases;
      }
    });
  }
}

/** Takes a base backup when one is asked for, a day old or missing, until the archive's signal ends it. */
async function keepBases(
  archive: Archive,
  request: BackupRequest,
  onProblem: (problem?: string) => void,
): Promise<never> {
  const { signal } = archive;
  let askedAt = Date.parse(request.askedAt);
  for (; ; await delay(HEARTBEAT_MS, undefined, { signal })) {
    try {
      const endedAt = usableBase(archive)?.endedAt.getTime() ?? 0;
      if (endedAt >= askedAt && Date.now() - endedAt < BASE_EVERY_MS) continue;
      await takeBase(archive);
      askedAt = 0;
      await prune(request.folder);
      onProblem();
    } catch (error) {
      onProblem(`the base backup failed: ${errorMessage(error)}`);
      await delay(BASE_RETRY_MS, undefined, { signal });
    }
  }
}

async function repeat(everyMs: number, work: () => unknown, onError: (error: unknown) => void): Promise<never> {
  for (;;) {
    await delay(everyMs);
    await Promise.resolve().then(work).catch(onError);
  }
}

/** The process that `keepBackingUp` starts. It outlasts a signal, to archive what the services commit as they stop. */
export function runKeeper(dataFolder: string): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  process.stderr.on('error', () => {});
  process.on('disconnect', () => process.exit(0));
  if (!process.connected) process.exit(0);
  const keeper = new Keeper(dataFolder, process.env);
  const log = backupProblemLog();
  const logError = (error: unknown): void => log(`backup: ${errorMessage(error)}`);
  function showInUse(): void {
    const folder = readBackupRequest(dataFolder)?.folder;
    if (folder && keeper.checkOwner(folder)) touch(folder);
  }
  void repeat(HEARTBEAT_MS / 2, () => keeper.attempt(), logError);
  void repeat(HEARTBEAT_MS, showInUse, () => {});
}
