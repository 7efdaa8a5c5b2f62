import { readDeployments, timeOf, type Deployment } from './deployment.ts';
import { inRow, logRows } from './log-rows.ts';
import { changesIn, wordsOf } from './names.ts';
import { timeReader } from './times.ts';

/** A change is rolled back before it stays. This is positive if, within one time, the log more often has it that way round. */
function retriesInOrder(log: readonly Deployment[]): number {
  const seen = new Map<string, boolean>();
  let balance = 0;
  for (const { at, service, changes, rolledBack } of log) {
    const key = JSON.stringify([at, service, changes]);
    if (seen.get(key) === !rolledBack) balance += rolledBack ? -1 : 1;
    seen.set(key, rolledBack);
  }
  return balance;
}

/** Deployments with the same time, such as a date alone, are in the order of their rows, whichever way the log runs. */
function oldestFirst(log: Deployment[]): Deployment[] {
  const steps = new Set(log.slice(1).map(({ at }, index) => Math.sign(at - (log[index]?.at ?? at))));
  // Sorting a sheet by date, newest first, leaves the rows of each day as they were.
  const direction = !steps.has(-1) ? 1 : steps.has(1) ? 0 : retriesInOrder(log);
  const unplaced = direction === 0 && log.find((it) => it.rolledBack && !it.hasClock);
  if (unplaced) {
    throw new Error(
      `Row ${unplaced.row}: a rollback has only a date, and the rows do not show what followed it. ` +
        'Add the times of day, or put the rows in the order in which they happened.',
    );
  }
  return (direction < 0 ? log.toReversed() : log).toSorted((a, b) => a.at - b.at);
}

/** `order & payment` is two services if each is also deployed under its own name. */
function withServicesResolved(log: Deployment[]): Deployment[] {
  const services = new Set(log.map(({ service }) => service));
  return log.flatMap((it) => {
    const parts = it.service.split(/[&+/]| and /).map((part) => part.trim());
    return parts.every((part) => services.has(part)) ? parts.map((service) => ({ ...it, service })) : it;
  });
}

/** An entry of `after` that is no service's name may be a change, or several names with spaces between them. */
function withAfterResolved(log: Deployment[]): Deployment[] {
  const services = new Set(log.map(({ service }) => service));
  const changes = new Set(log.flatMap((it) => it.changes));
  const isKnown = (name: string): boolean => services.has(name) || changes.has(name);
  const resolve = (entry: string): string[] => (isKnown(entry) ? [entry] : [...changesIn([entry]), ...wordsOf(entry)]);
  return log.map((it) => ({ ...it, after: it.after.flatMap(resolve) }));
}

/** Reads CSV or JSON, and gives the deployments in the order in which they happened. An error names its row. */
export function readDeployLog(bytes: Uint8Array): Deployment[] {
  const rows = logRows(bytes).map(({ number, cell }) => ({ number, cell, time: inRow(number, () => timeOf(cell)) }));
  const readTime = timeReader(rows.map(({ time }) => time));
  const log = rows.flatMap(({ number, cell, time }) =>
    inRow(number, () => readDeployments(number, cell, readTime(time))),
  );
  if (log.length > 0 && log.every(({ changes, after }) => changes.length + after.length === 0))
    throw new Error('No row names a change, so nothing can show what had to go together.');
  return oldestFirst(withAfterResolved(withServicesResolved(log)));
}
