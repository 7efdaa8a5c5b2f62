/** A metric's series in the chosen namespace. */
export const series = (metric: string, ...matchers: string[]): string =>
  `${metric}{${['namespace=~"$namespace"', ...matchers].join(', ')}}`;

/** A metric that other programs export too, such as `up`, for Tiffin's targets alone. */
export const ofTiffin = (metric: string): string => series(metric, 'app="tiffin"');

/** A gauge that every replica reads from the same database, so that a sum would count it several times. */
export const stored = (metric: string, by: string, ...matchers: string[]): string =>
  `max by (${by}) (${series(metric, ...matchers)})`;

export const perSecond = (counter: string, by: string, ...matchers: string[]): string =>
  `sum by (${by}) (rate(${series(counter, ...matchers)}[$__rate_interval]))`;

export const quantile = (share: number, histogram: string, by: string, ...matchers: string[]): string =>
  `histogram_quantile(${share}, ${perSecond(`${histogram}_bucket`, `le, ${by}`, ...matchers)})`;

/**
 * How much a counter rose in the dashboard's time range. `increase` extrapolates, so it can show 7 duplicates as 7.4
 * or 8, and it misses those that a new process drops before its first scrape. It serves only where a series was reset.
 */
export function counted(counter: string, by: string): string {
  const samples = `${series(counter)}[$__range]`;
  const startedInRange = `min_over_time(${ofTiffin('process_start_time_seconds')}[$__range]) > time() - $__range_s`;
  const cases = [
    `round(increase(${samples})) and resets(${samples}) > 0`,
    `max_over_time(${samples}) and on (instance) ${startedInRange}`,
    `max_over_time(${samples}) - min_over_time(${samples})`,
  ];
  return `sum by (${by}) (${cases.map((it) => `(${it})`).join(' or ')})`;
}
