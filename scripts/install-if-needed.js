// Installs the dependencies when node_modules does not hold what package-lock.json lists.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : undefined;
}

/** npm records what it installed in node_modules/.package-lock.json, so a manual `npm install` counts too. */
function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  if (!installed) return false;
  return Object.entries(packagesIn('package-lock.json') ?? {}).every(([path, wanted]) => {
    const found = installed[path];
    return found ? found.version === wanted.version : path === '' || wanted.optional;
  });
}

export function installIfNeeded() {
  if (isInstalled()) return;
  console.error('Installing dependencies...');
  // npm's output goes to stderr, because stdout belongs to the command that follows.
  const { status, error } = spawnSync(
    'npm',
    ['install', '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'],
    { cwd: root, stdio: ['ignore', 2, 2] },
  );
  if (status !== 0) {
    console.error(`npm install failed${error ? `: ${error.message}` : ''}`);
    process.exit(1);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) installIfNeeded();
