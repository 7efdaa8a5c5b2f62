// Bundles an app's services and modules to the same paths under dist/.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { type App, errorCode } from '@tiffin/system';
import type * as Esbuild from 'esbuild';

const DATA_FOLDERS = ['migrations', 'assets'];

interface Output {
  path: string;
  contents: Uint8Array;
}

const filesUnder = (folder: string): string[] =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
        entry.isFile() ? join(entry.parentPath, entry.name) : [],
      )
    : [];

function esbuildOf(folder: string): typeof Esbuild | undefined {
  try {
    return createRequire(join(folder, 'package.json'))('esbuild') as typeof Esbuild;
  } catch (error) {
    if (errorCode(error) === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

/** Its code would move to a shared chunk, from where its `import.meta.url` no longer leads to its migrations. */
function refuseImportedServices({ inputs }: Esbuild.Metafile): void {
  for (const [importer, { imports }] of Object.entries(inputs)) {
    const entry = imports.find(({ path }) => /^services\/[^/]+\/src\/index\.ts$/.test(path));
    if (entry)
      throw new Error(
        `${importer} imports ${entry.path}, which only tiffin and tests may load. Move what it needs to another file.`,
      );
  }
}

/** One build for all, so that what the services share is loaded once when they run in one process. */
async function bundle(esbuild: typeof Esbuild, folder: string, entryPoints: string[]): Promise<Output[]> {
  const options = { absWorkingDir: folder, outbase: '.', outdir: 'dist', entryPoints, write: false } as const;
  const linking = { bundle: true, splitting: true, format: 'esm', platform: 'node', packages: 'external' } as const;
  const { outputFiles, metafile } = await esbuild
    .build({ ...options, ...linking, metafile: true })
    .catch(() => {
      // esbuild has printed the errors, with their places in the source.
      throw new Error('The build failed.');
    })
    .finally(() => esbuild.stop());
  refuseImportedServices(metafile);
  // Shared chunks go first, so that no entry point names one that is not yet written.
  return outputFiles.toSorted((a, b) => Number(b.path.includes('/chunk-')) - Number(a.path.includes('/chunk-')));
}

/** A service may be starting from dist/, so a file is replaced whole or left alone. */
function replace(dist: string, outputs: Output[]): void {
  for (const { path, contents } of outputs) {
    if (existsSync(path) && readFileSync(path).equals(contents)) continue;
    const unfinished = join(dist, `${process.pid}.partial`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(unfinished, contents);
    renameSync(unfinished, path);
  }
  const current = new Set(outputs.map(({ path }) => path));
  const isStale = (path: string): boolean => /^(services\/|chunk-)/.test(relative(dist, path)) && !current.has(path);
  for (const path of filesUnder(dist).filter(isStale)) rmSync(path, { force: true });
}

/** What was built before stands where there is no source or no esbuild, as in an image. */
export async function buildApp({ folder, modules }: App): Promise<void> {
  const [source, dist] = [join(folder, 'services'), join(folder, 'dist')];
  const esbuild = existsSync(source) ? esbuildOf(folder) : undefined;
  if (!esbuild && existsSync(dist)) return;
  if (!esbuild) throw new Error(`Building the app in ${folder} needs its services/, and npm install --include=dev.`);
  const services = readdirSync(source)
    .map((name) => join(source, name))
    .filter((service) => existsSync(join(service, 'src/index.ts')));
  const data = services
    .flatMap((service) => DATA_FOLDERS.flatMap((name) => filesUnder(join(service, name))))
    .map((path) => ({ path: join(dist, relative(folder, path)), contents: readFileSync(path) }));
  const named = Object.values({ ...modules }).map((path) => join(folder, path));
  replace(dist, [
    ...data,
    ...(await bundle(esbuild, folder, [...services.map((it) => join(it, 'src/index.ts')), ...named])),
  ]);
}
