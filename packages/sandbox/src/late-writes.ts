const DELAY_MS = 3000;

/** Writes that were answered with a 500, and are carried out all the same. Those that a stop overtakes never are. */
export class LateWrites {
  readonly #timers = new Set<NodeJS.Timeout>();

  add(write: () => void): void {
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      try {
        write();
      } catch {
        // Its caller has had its answer, so a write that proves invalid fails unseen.
      }
    }, DELAY_MS);
    this.#timers.add(timer);
  }

  stop(): void {
    this.#timers.forEach(clearTimeout);
  }
}
