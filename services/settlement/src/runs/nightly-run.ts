import { timeZone } from '@tiffin/contracts';
import type { Job, Service } from '@tiffin/kit';
import { nightlyRunDue } from '../rules/calendar.ts';
import { startRun } from './run-steps.ts';

/** Starts the run of the latest night, unless it has one. After missed nights, that one run covers them all. */
export async function startNightlyRun(service: Service, now: Date): Promise<void> {
  const { night, cutoff } = nightlyRunDue(now, timeZone(service));
  if (await service.db.first`select from runs where night >= ${night} limit 1`) return;
  await service.db.transact(`night/${night}`, (tx) => startRun(tx, cutoff, night));
}

export const nightlyRun: Job = {
  name: 'nightly-run',
  everyMs: 10_000,
  run: (service) => startNightlyRun(service, new Date()),
};
