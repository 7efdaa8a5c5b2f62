import { spawnSync } from 'node:child_process';

/** Runs a program to its end and gives its output. Its errors go to the terminal. */
export function runIn(cwd: string, [program = '', ...args]: string[]): string {
  const { status, stdout, error } = spawnSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
  if (status === 0) return stdout;
  throw new Error(`${[program, ...args].join(' ')} failed in ${cwd}${error ? `: ${error.message}` : '.'}`);
}

export const tiffinIn = (packageFolder: string): string[] => [process.execPath, `${packageFolder}/bin/tiffin.js`];
