import type pg from 'pg';
import type { Service } from '../service.ts';
import { continueTrace, type Trace } from '../trace.ts';
import { Connection } from './connection.ts';
import { isConflict } from './errors.ts';
import { GroupCommit } from './group-commit.ts';
import { Queries, type Result, type Statement } from './queries.ts';
import { runBatch, type Outcome, type Work } from './run-batch.ts';
import type { Tx } from './tx.ts';

function valueOf(outcome: Outcome | undefined): unknown {
  if (outcome?.status === 'rejected') throw outcome.reason;
  return outcome?.value;
}

/** A service's database. A statement run on it directly is its own transaction. */
export class Database extends Queries {
  readonly #pool: pg.Pool;
  readonly #group: GroupCommit;

  constructor(pool: pg.Pool, service: () => Service) {
    super();
    this.#pool = pool;
    this.#group = new GroupCommit((works) => runBatch(service(), pool, works));
  }

  async execute(statement: Statement): Promise<Result> {
    for (let tries = 1; ; tries++) {
      const connection = await Connection.from(this.#pool);
      try {
        return await connection.execute(statement);
      } catch (error) {
        // Every pooled connection may hold the same stale plan.
        if (!isConflict(error) || tries > this.#pool.options.max) throw error;
      } finally {
        connection.release();
      }
    }
  }

  /** Runs `change` in a transaction while holding the key, and resolves after the commit. */
  async transact<Value>(
    key: string | readonly string[],
    change: (tx: Tx) => Promise<Value>,
    trace: Trace = continueTrace(),
  ): Promise<Value> {
    const [outcome] = await this.#group.submit([{ keys: [key].flat(), trace, run: change }]);
    return valueOf(outcome) as Value;
  }

  /** Commits the works, those of one key in order. Throws if any could not be committed. */
  async commitAll(works: Work[]): Promise<void> {
    if (works.length > 0) (await this.#group.submit(works)).forEach(valueOf);
  }

  close(): Promise<void> {
    return this.#pool.end();
  }
}
