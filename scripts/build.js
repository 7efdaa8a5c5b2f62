// Bundles each workspace to dist/<workspace>/src/, with its migrations/ and assets/ beside it as in the source.
// The web app goes beside the gateway's bundle.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { webOutputs } from './build-web.js';
import { filesUnder } from './files-under.js';
import { installIfNeeded } from './install-if-needed.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const ENTRY_POINTS = ['index.ts', 'main.ts', 'declare/index.ts'];
/** What the command loads from the marketplace, as from any app. */
const APP_MODULES = Object.values(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).tiffin);
const DATA_FOLDERS = ['migrations', 'assets'];

/** `@tiffin/kit` becomes the root package's own `tiffin/kit`, so that a process loads one kit. */
const selfReferences = {
  name: 'self-references',
  setup(bundler) {
    bundler.onResolve({ filter: /^@tiffin\// }, ({ path }) => ({ path: path.slice(1), external: true }));
  },
};

function foldersIn(parent) {
  if (!existsSync(parent)) return [];
  return readdirSync(parent, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(parent, entry.name));
}

function entryPointsOf(workspace) {
  const usual = ENTRY_POINTS.map((name) => join(workspace, 'src', name)).filter((path) => existsSync(path));
  const named = APP_MODULES.map((path) => join(root, path)).filter((path) => path.startsWith(`${workspace}/`));
  return [...new Set([...usual, ...named])];
}

function inDist(path) {
  return join(dist, relative(root, path));
}

/** Returns the workspace's files in dist/, entry points last, so that they never name a chunk not yet written. */
async function outputsOf(workspace, esbuild) {
  const { outputFiles } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: entryPointsOf(workspace),
    outdir: inDist(join(workspace, 'src')),
    chunkNames: '[name].[hash].chunk',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
    plugins: [selfReferences],
    write: false,
  });
  const data = DATA_FOLDERS.flatMap((name) => filesUnder(join(workspace, name)));
  const isChunk = ({ path }) => path.endsWith('.chunk.js');
  return [
    ...data.map((path) => ({ path: inDist(path), contents: readFileSync(path) })),
    ...outputFiles.filter(isChunk),
    ...outputFiles.filter((file) => !isChunk(file)),
  ];
}

/** Other processes may be starting from dist/, so a file is replaced whole or left alone. */
function writeIfChanged({ path, contents }) {
  if (!contents || (existsSync(path) && readFileSync(path).equals(contents))) return;
  mkdirSync(dirname(path), { recursive: true });
  const unfinished = join(dist, `${process.pid}.partial`);
  writeFileSync(unfinished, contents);
  renameSync(unfinished, path);
}

function removeAllBut(workspaces, outputs) {
  const current = new Set([...workspaces.map(inDist), ...outputs.map(({ path }) => path)]);
  for (const built of foldersIn(dist).flatMap(foldersIn)) {
    for (const path of [built, ...filesUnder(built)]) {
      if (!current.has(path)) rmSync(path, { recursive: true, force: true });
    }
  }
}

export async function buildOrExit() {
  installIfNeeded();
  const esbuild = await import('esbuild');
  const workspaces = ['packages', 'services']
    .flatMap((parent) => foldersIn(join(root, parent)))
    .filter((workspace) => entryPointsOf(workspace).length > 0);
  try {
    const bundles = workspaces.map((workspace) => outputsOf(workspace, esbuild));
    const outputs = (await Promise.all([...bundles, webOutputs()])).flat();
    outputs.forEach(writeIfChanged);
    removeAllBut(workspaces, outputs);
  } catch (error) {
    // esbuild has already printed its own errors, with their places in the source.
    console.error(error.errors ? 'The build failed.' : `The build failed: ${error.message}`);
    process.exit(1);
  }
  await esbuild.stop();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildOrExit();
