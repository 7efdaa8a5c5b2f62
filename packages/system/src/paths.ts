// This file stays directly under src/, where the bundles are too, so that its URLs hold in both.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder with package.json, as seen from the bundles in dist/. */
export const PACKAGE_FOLDER = fileURLToPath(new URL('../../../../', import.meta.url));

/** The built command, which runs without building again. */
export const MAIN_SCRIPT = fileURLToPath(new URL('../../cli/src/main.js', import.meta.url));

/**
 * Holds downloads, which all of a user's stacks share.
 * @setting TIFFIN_CACHE [`$XDG_CACHE_HOME/tiffin`, or `~/.cache/tiffin`] Where downloads go.
 */
export function cacheFolder(): string {
  const { TIFFIN_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(TIFFIN_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'tiffin'));
}
