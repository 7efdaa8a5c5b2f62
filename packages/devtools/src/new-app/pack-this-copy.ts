import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_FOLDER, readJson } from '@tiffin/system';
import { runIn } from '../run-in.ts';

export interface Manifest {
  files: string[];
  engines: Record<string, string>;
  dependencies: Record<string, string>;
  devDependencies: Record<string, string>;
  allowScripts: object;
}

export const ownManifest = (): Manifest => readJson<Manifest>(join(PACKAGE_FOLDER, 'package.json')) as Manifest;

/**
 * Packs the running Tiffin into `destination`, and gives the file's name. Where it came from may be gone or have
 * changed by the next install, and an image's build could not reach it.
 */
export function packThisCopy(destination: string): string {
  const finishPackage = join(PACKAGE_FOLDER, 'scripts/build-package.js');
  if (existsSync(finishPackage)) runIn(PACKAGE_FOLDER, [process.execPath, finishPackage]);
  const manifest = ownManifest();
  const staged = mkdtempSync(join(tmpdir(), 'tiffin-pack-'));
  try {
    for (const name of [...manifest.files, 'LICENSE', 'README.md'].filter((it) => existsSync(join(PACKAGE_FOLDER, it))))
      cpSync(join(PACKAGE_FOLDER, name), join(staged, name), { recursive: true });
    // npm would run `prepare`, which needs the source.
    writeFileSync(
      join(staged, 'package.json'),
      JSON.stringify({ ...manifest, scripts: {}, workspaces: undefined }, null, 2),
    );
    return runIn(staged, ['npm', 'pack', '--loglevel=error', '--json=false', '--pack-destination', destination]).trim();
  } finally {
    rmSync(staged, { recursive: true, force: true });
  }
}
