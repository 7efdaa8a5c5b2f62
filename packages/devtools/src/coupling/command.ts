import { readFileSync, statSync } from 'node:fs';
import { quoted } from '@tiffin/spreadsheet';
import { errorMessage, printable, table } from '@tiffin/system';
import { readDeployLog } from './deploy-log.ts';
import { couplingOf, ENOUGH_DAYS, recurringChanges, type Pair } from './pairs.ts';

const MAX_MEGABYTES = 20;

function warnOf(changes: string[]): void {
  if (changes.length === 0) return;
  const named = printable(changes.slice(0, 5).map(quoted).join(', '));
  console.error(
    `Counted as one change, though shared on several days: ${named}. Leave a cell empty where it names none.`,
  );
}

function pairsIn(file: string): Pair[] {
  try {
    if (statSync(file).size > MAX_MEGABYTES * 2 ** 20)
      throw new Error(`It is larger than the limit of ${MAX_MEGABYTES} MB.`);
    const log = readDeployLog(readFileSync(file));
    const pairs = couplingOf(log);
    if (pairs.some(({ flagged }) => flagged)) warnOf(recurringChanges(log));
    return pairs;
  } catch (error) {
    throw new Error(printable(`${file}: ${errorMessage(error)}`));
  }
}

function verdictOn({ flagged, tooFew }: Pair): string {
  if (tooFew) return `too few shared days to tell (under ${ENOUGH_DAYS})`;
  return flagged ? 'COUPLED' : 'independent';
}

export function coupling(file: string, { json }: { json?: boolean }): void {
  const pairs = pairsIn(file);
  if (json) return console.log(JSON.stringify({ pairs }, null, 2));
  if (pairs.length === 0) return console.log('Too few deployments: the log has fewer than two services.');
  const rows = pairs.map((pair) => [pair.services.join(' + '), pair.together, pair.forced, verdictOn(pair)]);
  console.log(table([['SERVICES', 'DAYS TOGETHER', 'FORCED', 'VERDICT'], ...rows]));
}
