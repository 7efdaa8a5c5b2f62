import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { shellEnvironment } from './up-process.ts';

/** A page's loops wait without limit. */
const TIMEOUT_MS = 400_000;

/** Runs a page's commands in Bash, which stops at the first that fails, and gives their output. */
export async function shell(commands, cwd, env = {}) {
  const options = { cwd, env: { ...shellEnvironment(), ...env }, timeout: TIMEOUT_MS, maxBuffer: 2 ** 26 };
  try {
    return (await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', commands], options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}
