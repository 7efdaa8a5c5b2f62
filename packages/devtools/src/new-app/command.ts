import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { errorMessage, PACKAGE_FOLDER } from '@tiffin/system';
import { runIn, tiffinIn } from '../run-in.ts';
import { ownManifest, packThisCopy } from './pack-this-copy.ts';

const TEMPLATE = join(PACKAGE_FOLDER, 'template');
/** Stands for the app's name in the template. */
const PLACEHOLDER = 'my-app';
const TOOLS = ['@swc/core', '@swc/jest', 'esbuild', 'jest', 'typescript'];
const HARMLESS = ['.git', '.DS_Store'];

/** It names the package, the image and the Helm release, whose objects add to it. */
function nameOf(folder: string): string {
  const words =
    basename(folder)
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z][a-z0-9]*|(?<=[a-z].*)[0-9][a-z0-9]*/g) ?? [];
  const name = words.join('-').slice(0, 24).replace(/-$/, '');
  return name && !['tiffin', 'tiffin-infra'].includes(name) ? name : PLACEHOLDER;
}

function manifestOf(name: string, tarball: string): object {
  const { engines, dependencies, devDependencies, allowScripts } = ownManifest();
  return {
    name,
    private: true,
    type: 'module',
    engines,
    tiffin: { contracts: 'contracts/index.ts', demo: 'demo.ts' },
    scripts: {
      start: 'exec tiffin up',
      build: 'tsc && tiffin contracts check',
      test: 'node --experimental-vm-modules --disable-warning=ExperimentalWarning node_modules/jest/bin/jest.js',
    },
    dependencies: { tiffin: `file:vendor/${tarball}`, zod: dependencies.zod },
    devDependencies: Object.fromEntries(TOOLS.map((tool) => [tool, devDependencies[tool]])),
    scarfSettings: { enabled: false },
    allowScripts,
  };
}

/** npm leaves a .gitignore out of a package, and tools would obey a tsconfig.json, so such names begin with `_` there. */
function copyTemplate(folder: string, name: string): void {
  for (const path of readdirSync(TEMPLATE, { recursive: true, encoding: 'utf8' })) {
    if (!statSync(join(TEMPLATE, path)).isFile()) continue;
    const target = join(folder, path.replace(/^_/, ''));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, readFileSync(join(TEMPLATE, path), 'utf8').replaceAll(PLACEHOLDER, name));
  }
}

export function newApp(given: string): void {
  const folder = resolve(given);
  if (
    existsSync(folder) &&
    (!statSync(folder).isDirectory() || readdirSync(folder).some((it) => !HARMLESS.includes(it)))
  )
    throw new Error(`${folder} exists, and is not an empty folder. Choose another.`);
  const [name, vendor] = [nameOf(folder), join(folder, 'vendor')];
  console.error(`Writing ${name} to ${folder}...`);
  mkdirSync(vendor, { recursive: true });
  const manifest = manifestOf(name, packThisCopy(vendor));
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  copyTemplate(folder, name);

  console.error('Installing its dependencies...');
  try {
    runIn(folder, [
      'npm',
      'install',
      '--prefix',
      folder,
      '--include=dev',
      '--prefer-offline',
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
    ]);
  } catch (error) {
    throw new Error(`${errorMessage(error)} The app is written: run npm install there once that is mended.`);
  }
  runIn(folder, [...tiffinIn(join(folder, 'node_modules/tiffin')), 'contracts']);
  console.log(`The app is ready. In ${folder}:\n\n  npm test\n  npm start\n\nIts README.md says what to try.`);
}
