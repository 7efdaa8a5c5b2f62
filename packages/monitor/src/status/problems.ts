import type { Report, ServiceStatus } from './report.ts';

/** A heartbeat moves a healthy slot each time Connect saves its offsets, which by default is once a minute. */
const STALLED_AFTER_SECONDS = 90;

/** Lag alone is no problem: a busy stack always has some. */
function problemsOf(row: ServiceStatus): string[] {
  const { replicas, reachable, connector, slot, slotStalledSeconds: stalled = 0, consumers, gaps, deadLetters } = row;
  return [
    replicas &&
      replicas.ready < Math.max(1, replicas.wanted) &&
      `${replicas.ready} of ${replicas.wanted} replicas ready`,
    reachable === false && 'not reachable',
    connector && connector !== 'running' && `its connector is ${connector}`,
    slot && slot !== 'streaming' && `its slot is ${slot}`,
    stalled > STALLED_AFTER_SECONDS && `its slot has not advanced for ${stalled} s`,
    consumers === 0 && 'no consumer is reading',
    gaps && 'Kafka has dropped records that it has not read (see tiffin resend)',
    deadLetters && `${deadLetters} dead ${deadLetters === 1 ? 'letter' : 'letters'} (see tiffin dead-letters)`,
    ...(row.problems ?? []),
  ].filter((problem) => typeof problem === 'string');
}

export function problemsIn({ services, problems }: Report): string[] {
  const found = [
    ...problems,
    ...services.flatMap((row) => problemsOf(row).map((problem) => `${row.name}: ${problem}`)),
  ];
  if (found.length > 0) return found;
  // A field that could not be read is named only when no other problem explains it.
  return services
    .filter((row) => Object.values(row).includes(null))
    .map(({ name }) => `${name}: not all could be read`);
}
