import { setTimeout as delay } from 'node:timers/promises';
import { findStack, servicesUnder, type StackOptions } from '@tiffin/client';
import { printable, table } from '@tiffin/system';

interface Rebuild {
  copy: string;
  done: number;
  total: number | null;
  error: string | null;
  endedAt: string | null;
}

const count = (number: number): string => number.toLocaleString('en');

function progressOf({ copy, done, total, error }: Rebuild): string {
  return `${copy} ${count(done)} of about ${count(total ?? 0)}${error ? ` (waiting: ${printable(error)})` : ''}`;
}

export async function rebuild(named: string[], options: StackOptions): Promise<void> {
  const operator = await findStack(options).as('operator', 'tiffin-cli');
  const keepers = await servicesUnder(operator, '/api/rebuilds');
  if (keepers.length === 0)
    throw new Error("No service keeps a copy of another's data, so there is nothing to rebuild.");
  const unknown = named.find((name) => !keepers.includes(name));
  if (unknown) throw new Error(`"${unknown}" is not a service that keeps copies. Those are: ${keepers.join(', ')}.`);
  const services = named.length > 0 ? named : keepers;

  for (const service of services) await operator.post(`/api/rebuilds/${service}`);
  console.error(`Rebuilding the copies in ${services.join(' and ')}. That goes on if you stop watching.`);
  const rows = [['SERVICE', 'COPY', 'ROWS']];
  for (const service of services) {
    for (let polls = 1; ; polls++) {
      const { items } = await operator.get<{ items: Rebuild[] }>(`/api/rebuilds/${service}`);
      const open = items.filter(({ endedAt }) => !endedAt);
      if (open.length === 0) {
        rows.push(...items.map(({ copy, done }) => [service, copy, count(done)]));
        break;
      }
      if (polls % 8 === 0) console.error(`${service}: ${open.map(progressOf).join(', ')}`);
      await delay(250);
    }
  }
  console.log(table(rows));
}
