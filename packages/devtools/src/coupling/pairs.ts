import type { Deployment } from './deployment.ts';

/** With fewer shared days than this, one bad week would decide. */
export const ENOUGH_DAYS = 5;
const MAX_SERVICES = 300;

export interface Pair {
  readonly services: [string, string];
  /** The days on which both were deployed. */
  readonly together: number;
  /** Those of them on which they had to be. */
  readonly forced: number;
  readonly flagged: boolean;
  readonly tooFew: boolean;
}

/** A value is in the group of each of its keys. */
function groupBy<Value>(values: Value[], keysOf: (value: Value) => readonly string[]): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    for (const key of keysOf(value)) {
      const group = groups.get(key) ?? [];
      group.push(value);
      groups.set(key, group);
    }
  }
  return groups;
}

interface Span {
  readonly from: Deployment;
  readonly to: Deployment;
}

/** From each rollback until the same change of that service went out and stayed. `own` is in order of time. */
function rollbackSpans(own: Deployment[]): Span[] {
  return [...groupBy(own, ({ changes }) => changes).values()].flatMap((tries) => {
    let from: Deployment | undefined;
    return tries.flatMap((to) => {
      const span = from && !to.rolledBack ? [{ from, to }] : [];
      from = to.rolledBack ? (from ?? to) : undefined;
      return span;
    });
  });
}

interface History {
  readonly service: string;
  readonly days: Map<string, Deployment[]>;
  /** By the days on which they begin or end, and in the order in which they begin. */
  readonly spans: Map<string, Span[]>;
}

function historyOf(service: string, own: Deployment[]): History {
  const spans = rollbackSpans(own).sort((a, b) => a.from.at - b.from.at);
  return {
    service,
    days: groupBy(own, ({ day }) => [day]),
    spans: groupBy(spans, ({ from, to }) => [from.day, to.day]),
  };
}

/** Both lists are in order of time, so each is read once. */
function anyShippedWithin(spans: readonly Span[], deployments: readonly Deployment[]): boolean {
  const times = deployments.filter(({ rolledBack }) => !rolledBack).map(({ at }) => at);
  let next = 0;
  return spans.some(({ from, to }) => {
    while ((times[next] ?? Infinity) < from.at) next++;
    return (times[next] ?? Infinity) <= to.at;
  });
}

/** Whether, on this day, one shared a change with the other, had to follow it, or stayed rolled back until it shipped. */
function needed(one: History, other: History, day: string): boolean {
  const theirs = other.days.get(day) ?? [];
  const theirChanges = new Set(theirs.flatMap(({ changes }) => changes));
  const isTheirs = (change: string): boolean => theirChanges.has(change);
  const follows = (name: string): boolean => name === other.service || isTheirs(name);
  if (one.days.get(day)?.some(({ changes, after }) => changes.some(isTheirs) || after.some(follows))) return true;
  return anyShippedWithin(one.spans.get(day) ?? [], theirs);
}

function compare(one: History, other: History): Pair {
  const shared = [...one.days.keys()].filter((day) => other.days.has(day));
  const forced = shared.filter((day) => needed(one, other, day) || needed(other, one, day)).length;
  const tooFew = shared.length < ENOUGH_DAYS;
  const flagged = !tooFew && forced > shared.length / 2;
  return { services: [one.service, other.service], together: shared.length, forced, flagged, tooFew };
}

/** Every pair of services, flagged ones first. `deployments` are in the order in which they happened. */
export function couplingOf(deployments: Deployment[]): Pair[] {
  // Deployments with the same time still come one after the other.
  const inOrder = deployments.map((deployment, at) => ({ ...deployment, at }));
  const byService = groupBy(inOrder, ({ service }) => [service]);
  if (byService.size > MAX_SERVICES)
    throw new Error(`The log has ${byService.size} services. The limit is ${MAX_SERVICES}.`);
  const histories = [...byService]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([service, own]) => historyOf(service, own));
  return histories
    .flatMap((one, index) => histories.slice(index + 1).map((other) => compare(one, other)))
    .sort((a, b) => Number(b.flagged) - Number(a.flagged) || b.forced - a.forced);
}

/** The changes that went to several services on so many days that each could flag a pair alone, as `misc` would. */
export function recurringChanges(deployments: Deployment[]): string[] {
  const isShared = (its: Deployment[]): boolean => its.some(({ service }) => service !== its[0]?.service);
  return [...groupBy(deployments, ({ changes }) => changes)]
    .filter(([, its]) => [...groupBy(its, ({ day }) => [day]).values()].filter(isShared).length > ENOUGH_DAYS / 2)
    .map(([change]) => change);
}
