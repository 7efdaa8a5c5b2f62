import type { Outcome, Work } from './run-batch.ts';

interface Submission {
  readonly works: Work[];
  readonly since: number;
  readonly done: (outcomes: Outcome[]) => void;
}

const MAX_LANES = 4;
/** A batch that takes this long is probably waiting for a lock, and should not hold up unrelated work. */
const PATIENCE_MS = 100;

/** Gathers the work that arrives while one batch runs into the next. An idle service adds no delay. */
export class GroupCommit {
  readonly #run: (works: Work[]) => Promise<Outcome[]>;
  #waiting: Submission[] = [];
  #running = 0;
  #fresh = 0;

  constructor(run: (works: Work[]) => Promise<Outcome[]>) {
    this.#run = run;
  }

  /** How long the oldest work has waited for a batch to join. */
  get waitMs(): number {
    const [first] = this.#waiting;
    return first ? performance.now() - first.since : 0;
  }

  /** The works of one submission keep their order. There is none between submissions that overlap in time. */
  submit(works: Work[]): Promise<Outcome[]> {
    return new Promise((done) => {
      if (this.#waiting.push({ works, done, since: performance.now() }) === 1) setImmediate(() => void this.#next());
    });
  }

  async #next(): Promise<void> {
    if (this.#waiting.length === 0 || this.#fresh > 0 || this.#running === MAX_LANES) return;
    const submissions = this.#waiting.splice(0);
    this.#running++;
    this.#fresh++;
    let slow = false;
    const timer = setTimeout(() => {
      slow = true;
      this.#fresh--;
      void this.#next();
    }, PATIENCE_MS);

    const outcomes = await this.#run(submissions.flatMap(({ works }) => works));

    clearTimeout(timer);
    this.#running--;
    if (!slow) this.#fresh--;
    for (const { works, done } of submissions) done(outcomes.splice(0, works.length));
    setImmediate(() => void this.#next());
  }
}
