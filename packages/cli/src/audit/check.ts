export interface Difference {
  readonly kind: string;
  readonly detail: string;
}

/** `subject` is an order's ID, or names a store, coupon, consumer, payout, credit or service. */
export type Finding = Difference & { readonly subject: string };

/** What was seen of one thing. Its services are read at different moments, so a difference may yet pass. */
export interface Verdict {
  readonly id: string;
  readonly differences: readonly Difference[];
  /** Its own services say that work on it is under way. */
  readonly busy?: boolean;
  /** Everything that was read. If it changes between two readings, work was under way. */
  readonly seen: unknown;
}

export interface Check {
  /** Plural, for the progress line. */
  readonly name: string;
  subjectOf(id: string): string;
  all(): AsyncIterable<Verdict>;
  again(ids: string[]): Promise<Verdict[]>;
}

/** A difference, unless the two values are equal. */
export const unlessEqual = (kind: string, actual: unknown, expected: unknown, detail: string): Difference[] =>
  actual === expected ? [] : [{ kind, detail }];
