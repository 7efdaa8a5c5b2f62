/** One handler's place in the queues of the keys that it holds. */
export class Turn {
  readonly keys = new Set<string>();
  readonly ended: Promise<void>;
  after: Turn[] = [];
  end: () => void = () => {};

  constructor() {
    this.ended = new Promise((resolve) => (this.end = resolve));
  }

  waitsFor(other: Turn, seen = new Set<Turn>()): boolean {
    if (seen.has(this)) return false;
    seen.add(this);
    return this === other || this.after.some((turn) => turn.waitsFor(other, seen));
  }
}

/**
 * The handlers of a batch share a transaction, so the database's locks do not keep them apart. This does:
 * those that want the same key take turns, in the order in which they asked.
 */
export class Turns {
  readonly #last = new Map<string, Turn>();

  async take(turn: Turn, keys: readonly string[]): Promise<void> {
    const wanted = [...new Set(keys)].filter((key) => !turn.keys.has(key));
    const earlier = wanted.flatMap((key) => this.#last.get(key) ?? []);
    // The batch is then split, and this handler runs alone.
    if (turn.keys.size > 0 && earlier.some((other) => other.waitsFor(turn))) {
      throw new Error('Two handlers in one batch wait for each other');
    }
    for (const key of wanted) {
      this.#last.set(key, turn);
      turn.keys.add(key);
    }
    turn.after = earlier;
    await Promise.all(earlier.map((other) => other.ended));
    turn.after = [];
  }
}
