export interface Difference {
  readonly kind: string;
  readonly detail: string;
  /** A command, an API call or a documented procedure, from `repairs`. */
  readonly repair: string;
}

/** `subject` is an order's ID, or names something else, such as a store, a payee, a payout, a day or a service. */
export type Finding = Difference & { readonly subject: string };

/**
 * One reading of one order, payout or other subject. The services are read at different moments, so a difference may
 * yet pass.
 */
export interface Reading {
  readonly id: string;
  readonly differences: readonly Difference[];
  /** The services say that work on the subject is under way. */
  readonly busy?: boolean;
  /** Everything that was read. If it changes between two readings, work was under way. */
  readonly seen: object;
}

export interface Check {
  /** Plural, for the progress line. */
  readonly name: string;
  subjectOf(id: string): string;
  all(): AsyncIterable<Reading>;
  again(ids: string[]): Promise<Reading[]>;
}

/** A sentence about what is wrong, or nothing if all is well. */
export type Detail = string | false | undefined;

export const found = (kind: string, repair: string, ...details: (Detail | Detail[])[]): Difference[] =>
  details.flat().flatMap((detail) => (detail ? [{ kind, detail, repair }] : []));

export const about = (subject: string, differences: readonly Difference[]): Finding[] =>
  differences.map((it) => ({ ...it, subject }));

type Value = string | number | boolean | null | undefined;

/** A sentence for each field of `expected` that `actual` has otherwise. Null and absent are the same. */
export function mismatches<Field extends string>(
  holder: string,
  actual: Partial<Record<NoInfer<Field>, Value>>,
  expected: Record<Field, Value>,
): string[] {
  return (Object.keys(expected) as Field[])
    .filter((field) => (actual[field] ?? null) !== (expected[field] ?? null))
    .map((field) => `${holder} has ${field} ${actual[field] ?? 'none'}, not ${expected[field] ?? 'none'}.`);
}

/** A list as a value that `mismatches` can compare. */
export const listOf = (names: readonly string[] = []): string | null => names.join(' and ') || null;

/** One spelling for a time, since PostgreSQL and JavaScript each have their own. */
export const timeOf = (time: string | null | undefined): string | null => (time ? new Date(time).toJSON() : null);

/** The first group that has a difference. Those after it would only repeat its consequences. */
export function firstOf(...groups: (() => Difference[])[]): Difference[] {
  for (const group of groups) {
    const differences = group();
    if (differences.length > 0) return differences;
  }
  return [];
}

export const sumOf = <Item>(items: readonly Item[], amountOf: (item: Item) => number | undefined): number =>
  items.reduce((sum, item) => sum + (amountOf(item) ?? 0), 0);
