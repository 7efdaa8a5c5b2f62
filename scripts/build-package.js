// Writes what only the installed package needs: the declarations of the kit, the contracts and the testbed to types/,
// and the charts to helm/.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesUnder } from './files-under.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const types = join(root, 'types');

rmSync(types, { recursive: true, force: true });
execFileSync(join(root, 'node_modules/.bin/tsc'), ['--project', 'scripts/tsconfig.types.json'], {
  cwd: root,
  stdio: ['ignore', 2, 2],
});
// As in the bundles, a workspace becomes a path of the root package.
for (const file of filesUnder(types)) {
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(['"])@tiffin\//g, '$1tiffin/'));
}

// npm packs no links, so the copies hold what the charts' links lead to, less what their .helmignore leaves out.
const helm = join(root, 'helm');
const isLeftOut = (path) => /\/(src|test|assets|node_modules|rules-tests)$/.test(path);
rmSync(helm, { recursive: true, force: true });
cpSync(join(root, 'charts'), helm, { recursive: true, dereference: true, filter: (path) => !isLeftOut(path) });
