import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadComponents } from '@tiffin/launcher';
import { currentApp, importFromApp, PACKAGE_FOLDER } from '@tiffin/system';
import { runIn, tiffinIn } from '../run-in.ts';
import { checkName } from './check-name.ts';
import { notesService } from './notes-service.ts';

/** The chart deploys the services that an app's values name. */
function addToChartValues(path: string, name: string): void {
  if (!existsSync(path)) return;
  const values = readFileSync(path, 'utf8');
  const changed = values.replace(/^services: *(\r?\n)(?=( +)\S)/m, `$&$2${name}: {}$1`);
  if (changed === values) console.error(`Add ${name} under \`services\` in ${path}, or the chart will not deploy it.`);
  else writeFileSync(path, changed);
}

export async function newService(name: string): Promise<void> {
  const { folder, modules } = currentApp();
  const { contracts } = modules;
  if (!contracts || !existsSync(join(folder, contracts)))
    throw new Error('A new service goes into a clone of Tiffin, or an app that tiffin new app made. Run this in one.');
  const contractsFile = join(dirname(contracts), `${name}.ts`);
  checkName(name, folder, contractsFile, await loadComponents());

  const events = `${name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())}Events`;
  const scaffold = (await importFromApp<{ default: typeof notesService }>('newService'))?.default ?? notesService;
  const { files, commands = [], whatItDoes } = scaffold({ name, events, contractsFile });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const endsLine = /(^|\n)$/.test(readFileSync(join(folder, contracts), 'utf8'));
  appendFileSync(join(folder, contracts), `${endsLine ? '' : '\n'}export * from './${name}.ts';\n`);
  addToChartValues(join(folder, 'deploy/values.yaml'), name);
  for (const command of [...commands, [...tiffinIn(PACKAGE_FOLDER), 'contracts']]) runIn(folder, command);
  console.log(`${Object.keys(files).join('\n')}\n\nAfter the next npm start, ${whatItDoes}.`);
}
