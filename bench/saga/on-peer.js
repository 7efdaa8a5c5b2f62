// Runs a peer in a process of its own.
import { execFile, execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { LARGE_YOUNG_HEAP } from 'tiffin/launcher';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Restate looks up an outside host even with its telemetry off, so a peer gets nothing but loopback. */
const ISOLATED = ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

export function installPeers() {
  if (process.getuid() !== 0) throw new Error('The peers run in a network namespace of their own, which needs root.');
  if (existsSync(pathOf('../peers/node_modules'))) return;
  execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: pathOf('../peers'), stdio: ['ignore', 2, 2] });
}

export async function measurePeer(peer, phases) {
  const command = [process.execPath, LARGE_YOUNG_HEAP, pathOf('peer-process.js'), peer, JSON.stringify(phases)];
  // A DBOS_ variable can connect it to its cloud.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('DBOS_'));
  const env = { ...Object.fromEntries(inherited), RESTATE_LOGGING: 'ERROR' };
  const { stdout } = await promisify(execFile)('unshare', [...ISOLATED, ...command], { env });
  return JSON.parse(stdout.trim().split('\n').at(-1));
}
