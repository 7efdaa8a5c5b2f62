// Builds web/ with Vite. Every command in a checkout builds first, so Vite runs only when an input has changed.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { filesUnder } from './files-under.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const target = join(root, 'dist/services/gateway/web');
/** Holds the digest of the inputs and the names of the outputs. */
const stamp = join(target, '.built');

function digestOfInputs() {
  const files = ['package-lock.json', 'web/index.html', 'web/vite.config.ts', 'web/tsconfig.json'];
  const sources = ['web/src', 'web/public'].flatMap((folder) => filesUnder(join(root, folder)));
  const digest = createHash('sha256');
  for (const path of [...files.map((name) => join(root, name)), ...sources.sort()].filter(existsSync)) {
    digest.update(`\0${relative(root, path)}\0`).update(readFileSync(path));
  }
  return digest.digest('hex');
}

/** In a process of its own, because Vite both obeys and changes NODE_ENV. */
async function runVite() {
  const folder = mkdtempSync(join(tmpdir(), 'tiffin-web-'));
  // Vite refuses to run twice at once in a project. Each build has a folder of its own, so two cannot clash.
  const flags = ['--outDir', folder, '--emptyOutDir', '--bypass-lock', '--logLevel', 'error'];
  const args = ['node_modules/vite/bin/vite.js', 'build', 'web', ...flags];
  try {
    await promisify(execFile)(process.execPath, args, { cwd: root, env: { ...process.env, NODE_ENV: 'production' } });
    return filesUnder(folder).map((path) => ({ name: relative(folder, path), contents: readFileSync(path) }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Returns the app's files in dist/, the stamp last. Those that are up to date come without contents. */
export async function webOutputs() {
  const digest = digestOfInputs();
  const [builtFrom, ...names] = existsSync(stamp) ? readFileSync(stamp, 'utf8').split('\n') : [];
  const built = [...names.map((name) => join(target, name)), stamp];
  if (builtFrom === digest && built.every(existsSync)) return built.map((path) => ({ path }));
  const files = await runVite();
  return [
    ...files.map(({ name, contents }) => ({ path: join(target, name), contents })),
    { path: stamp, contents: Buffer.from([digest, ...files.map(({ name }) => name)].join('\n')) },
  ];
}
