// An app is a folder with services/, whose package.json has the field `tiffin`. Its built files are in dist/.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { errorMessage } from './error-details.ts';
import { PACKAGE_FOLDER } from './paths.ts';

/** The field `tiffin`: the source files that the command loads, besides the services. */
interface AppModules {
  /** Exports the messages. */
  contracts?: string;
  /** Adds data to a local stack, and says what to try. */
  demo?: string;
  /** Plays the outside systems of a local stack. */
  standIns?: string;
  /** Adds commands. */
  commands?: string;
  /** Gives the files of a new service, in place of the usual ones. */
  newService?: string;
}

export interface App {
  folder: string;
  modules: AppModules;
  /** Tiffin's own package is the marketplace. */
  isBuiltIn: boolean;
}

const MODULES: readonly string[] = [
  'contracts',
  'demo',
  'standIns',
  'commands',
  'newService',
] satisfies (keyof AppModules)[];

interface Manifest {
  name?: string;
  tiffin?: AppModules;
}

function manifestOf(folder: string): Manifest {
  try {
    return createRequire(import.meta.url)(join(folder, 'package.json')) as Manifest;
  } catch (error) {
    // It begins with the path. As a SyntaxError it would be shown as a mistake in Tiffin's code.
    throw new Error(errorMessage(error));
  }
}

/** Another project's package.json may be broken, so only one that has the field is parsed. */
function appAround(folder: string): string | undefined {
  const path = join(folder, 'package.json');
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (/"tiffin"\s*:\s*\{/.test(text) && manifestOf(folder).tiffin) return folder;
  // tiffin new app made it, and to go on would run the marketplace in its place.
  if (/"tiffin"\s*:\s*"file:vendor\//.test(text) && existsSync(join(folder, 'services')))
    throw new Error(
      `${path} lacks the field that makes it an app, such as "tiffin": {"contracts": "contracts/index.ts"}.`,
    );
  return dirname(folder) === folder ? undefined : appAround(dirname(folder));
}

function checkModules(folder: string, modules: AppModules): void {
  for (const [name, file] of Object.entries(modules)) {
    if (MODULES.includes(name) && typeof file === 'string') continue;
    const path = join(folder, 'package.json');
    throw new Error(`Cannot read tiffin.${name} in ${path}. Each of these may name a file: ${MODULES.join(', ')}.`);
  }
}

/** Services that import one copy of the kit cannot be run by another. */
function requireThisCopy(folder: string): void {
  const copies = createRequire(join(folder, 'package.json')).resolve.paths('tiffin') ?? [];
  const copy = copies.map((modules) => join(modules, 'tiffin')).find((path) => existsSync(path));
  if (copy && realpathSync(copy) === realpathSync(PACKAGE_FOLDER)) return;
  throw new Error(`The app in ${folder} has its own copy of Tiffin. Run npm install there, and then npx tiffin.`);
}

/** The app that the working directory is in, or else the marketplace. */
export function currentApp(): App {
  const folder = appAround(process.cwd());
  const { name, tiffin: modules } = folder ? manifestOf(folder) : {};
  if (!folder || !modules || name === 'tiffin')
    return { folder: resolve(PACKAGE_FOLDER), modules: manifestOf(PACKAGE_FOLDER).tiffin ?? {}, isBuiltIn: true };
  checkModules(folder, modules);
  requireThisCopy(folder);
  return { folder, modules, isBuiltIn: false };
}

/** Undefined if the app names no such module. */
export async function importFromApp<Exports>(name: keyof AppModules): Promise<Exports | undefined> {
  const { folder, modules } = currentApp();
  const built = modules[name]?.replace(/\.ts$/, '.js');
  return built ? ((await import(pathToFileURL(join(folder, 'dist', built)).href)) as Exports) : undefined;
}
