import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { cacheFolder, errorMessage } from '@tiffin/system';
import pLimit from 'p-limit';
import { assetPath } from '../assets.ts';

const MAVEN_CENTRAL = 'https://repo.maven.apache.org/maven2';
const PARALLEL_DOWNLOADS = 8;
const ATTEMPTS = 3;

interface LockedJar {
  /** group:artifact:version */
  coordinates: string;
  size: number;
  sha256: string;
}

export interface Jars {
  /** The broker and Kafka Connect. */
  classPath: string;
  /** Connect's plugins: Debezium. */
  pluginPath: string;
}

export interface Download {
  jar: LockedJar;
  folder: string;
}

function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

function locate({ jar, folder }: Download): { file: string; repositoryPath: string } {
  const [group = '', artifact, version] = jar.coordinates.split(':');
  const name = `${artifact}-${version}.jar`;
  return { file: join(folder, name), repositoryPath: `${group.replaceAll('.', '/')}/${artifact}/${version}/${name}` };
}

async function fetchChecked(url: string, jar: LockedJar, signal: AbortSignal): Promise<Uint8Array> {
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(url, { signal });
      if (!response.ok) throw new Error(`the answer is ${response.status}`);
      const bytes = new Uint8Array(await response.arrayBuffer());
      if (sha256(bytes) !== jar.sha256) throw new Error('its SHA-256 is not the one in the lock file');
      return bytes;
    } catch (error) {
      if (attempt === ATTEMPTS) throw new Error(`Cannot download ${url}: ${errorMessage(error)}`);
      await delay(attempt * 300, undefined, { signal });
    }
  }
}

/** Draws one line over and over on a terminal, and prints a line for each quarter elsewhere. */
function progressOf(total: number): (bytes: number) => void {
  let done = 0;
  const quarter = (bytes: number): number => Math.floor((bytes / total) * 4);
  return (bytes) => {
    done += bytes;
    const line = `  ${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`;
    if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? '\n' : ''}`);
    else if (quarter(done) > quarter(done - bytes)) console.error(line);
  };
}

/** A jar gets its name only after its checksum is verified, so one that is there is not hashed again. */
export async function downloadMissing(wanted: Download[], repository: string, signal: AbortSignal): Promise<void> {
  const missing = wanted.filter(
    (download) => statSync(locate(download).file, { throwIfNoEntry: false })?.size !== download.jar.size,
  );
  if (missing.length === 0) return;
  console.error(`Downloading ${missing.length} jars of Kafka and Debezium into ${cacheFolder()} (once)...`);
  const advance = progressOf(missing.reduce((total, { jar }) => total + jar.size, 0));
  await pLimit(PARALLEL_DOWNLOADS).map(missing, async (download) => {
    const { file, repositoryPath } = locate(download);
    const bytes = await fetchChecked(`${repository}/${repositoryPath}`, download.jar, signal);
    const unfinished = `${file}.${process.pid}.partial`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(unfinished, bytes);
    renameSync(unfinished, file);
    advance(bytes.length);
  });
}

/**
 * @setting TIFFIN_MAVEN_URL [Maven Central] The repository to download Kafka and Debezium from.
 */
function repositoryUrl(): string {
  const setting = process.env.TIFFIN_MAVEN_URL || MAVEN_CENTRAL;
  const url = URL.parse(setting);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Error('TIFFIN_MAVEN_URL must be an http or https URL without a login.');
  }
  return setting.replace(/\/+$/, '');
}

/** Puts the locked jars in the cache. Each lock file has its own folder, so that versions never mix. */
export async function ensureJars(signal: AbortSignal): Promise<Jars> {
  const lockFile = readFileSync(assetPath('jars.lock.json'));
  const lock = JSON.parse(lockFile.toString()) as Record<'kafka' | 'debezium', LockedJar[]>;
  const home = join(cacheFolder(), `jars-${sha256(lockFile).slice(0, 12)}`);
  const wanted = [
    ...lock.kafka.map((jar) => ({ jar, folder: join(home, 'kafka') })),
    ...lock.debezium.map((jar) => ({ jar, folder: join(home, 'plugins', 'debezium') })),
  ];
  await downloadMissing(wanted, repositoryUrl(), signal);
  return { classPath: join(home, 'kafka', '*'), pluginPath: join(home, 'plugins') };
}
