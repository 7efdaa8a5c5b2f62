import { MAX_BATCH, type WorkResult, type Phase, type Work } from './run-batch.ts';

interface Submission {
  readonly works: Work[];
  readonly since: number;
  readonly done: (results: WorkResult[]) => void;
}

interface RunningBatch {
  phase: Phase | 'slow';
}

type Run = (works: Work[], enter: (phase: Phase) => void) => Promise<WorkResult[]>;

const MAX_RUNNING = 4;
/** A batch that takes this long is probably waiting for a lock, and should not hold up unrelated work. */
const SLOW_AFTER_MS = 100;
/** With this much work waiting, the next batch starts while the last commits. Any sooner, and the two could deadlock. */
const ENOUGH_TO_OVERLAP = 50;

/** Collects the work that arrives while one batch runs into the next. An idle service adds no delay. */
export class GroupCommit {
  readonly #run: Run;
  readonly #waiting: Submission[] = [];
  #waitingWorks = 0;
  readonly #running = new Set<RunningBatch>();

  constructor(run: Run) {
    this.#run = run;
  }

  /** How long the oldest work has waited for a batch to join. */
  get waitMs(): number {
    const [first] = this.#waiting;
    return first ? performance.now() - first.since : 0;
  }

  /** The works of one submission keep their order. There is none between submissions that overlap in time. */
  submit(works: Work[]): Promise<WorkResult[]> {
    return new Promise((done) => {
      const couldStart = this.#mayStart();
      this.#waitingWorks += works.length;
      this.#waiting.push({ works, done, since: performance.now() });
      if (!couldStart) this.#startSoon();
    });
  }

  #startSoon(): void {
    if (this.#mayStart()) setImmediate(() => void this.#next());
  }

  #mayStart(): boolean {
    if (this.#waiting.length === 0 || this.#running.size === MAX_RUNNING) return false;
    const overlaps = this.#waitingWorks >= ENOUGH_TO_OVERLAP;
    return [...this.#running].every(({ phase }) => phase === 'slow' || (phase === 'committing' && overlaps));
  }

  /** The oldest submissions that fit in one batch, and at least one. */
  #take(): Submission[] {
    let size = 0;
    const tooMany = this.#waiting.findIndex(({ works }, index) => (size += works.length) > MAX_BATCH && index > 0);
    return this.#waiting.splice(0, tooMany < 0 ? Infinity : tooMany);
  }

  async #next(): Promise<void> {
    if (!this.#mayStart()) return;
    const submissions = this.#take();
    const works = submissions.flatMap((submission) => submission.works);
    this.#waitingWorks -= works.length;
    const batch: RunningBatch = { phase: 'handling' };
    const enter = (phase: RunningBatch['phase']): void => {
      if (batch.phase !== 'slow') batch.phase = phase;
      this.#startSoon();
    };
    this.#running.add(batch);
    const timer = setTimeout(enter, SLOW_AFTER_MS, 'slow');

    const results = await this.#run(works, enter);

    clearTimeout(timer);
    this.#running.delete(batch);
    for (const submission of submissions) submission.done(results.splice(0, submission.works.length));
    this.#startSoon();
  }
}
