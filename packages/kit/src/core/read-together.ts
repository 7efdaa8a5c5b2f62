import { Queries, type Result, type Statement } from '../database/queries.ts';
import { batchOf, coalesced, type Batch } from './batch.ts';
import type { Tx } from './tx.ts';

class BatchQueries extends Queries {
  readonly #batch: Batch;

  constructor(batch: Batch) {
    super();
    this.#batch = batch;
  }

  execute(statement: Statement): Promise<Result> {
    return this.#batch.execute(statement);
  }
}

/** A read that one statement answers for all the handlers of a batch. `read` gives one output per input, in order. */
export function readTogether<Input, Output>(
  read: (db: Queries, inputs: Input[]) => Promise<Output[]>,
): (tx: Tx, input: Input) => Promise<Output> {
  const together = coalesced<Input, Output>((batch, inputs) => read(new BatchQueries(batch), inputs));
  return (tx, input) => together(batchOf(tx), input);
}
