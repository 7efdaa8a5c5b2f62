import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The program's full path, if it is on PATH. */
export function findProgram(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** `describe`, for a suite that needs these programs. Without one of them it is skipped, or in CI it fails. */
export function describeWith(programs) {
  const missing = programs.filter((name) => !findProgram(name));
  if (missing.length === 0) return describe;
  const message = `Not on PATH: ${missing.join(', ')}. See .ci/install-tools.`;
  if (process.env.CI) throw new Error(message);
  process.stderr.write(`SKIPPED a suite. ${message}\n`);
  return describe.skip;
}
