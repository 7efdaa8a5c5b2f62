import type { Tx } from '../core/tx.ts';
import type { Queries } from '../database/queries.ts';

/** `ignored` is for a type that the service has since stopped handling. */
export const OUTCOMES = ['applied', 'ignored', 'discarded'] as const;

interface Outcome {
  readonly outcome: (typeof OUTCOMES)[number];
  readonly operator: string | null;
  readonly at: Date;
}

/** A message that the inbox has forgotten can be a dead letter again, and then its latest outcome counts. */
export const recordOutcome = (tx: Tx, id: string, outcome: Outcome['outcome'], operator?: string): Promise<number> =>
  tx.run`
    insert into kit.dead_letter_outcomes (id, outcome, operator, at) values (${id}, ${outcome}, ${operator}, ${tx.now})
    on conflict (id) do update set outcome = excluded.outcome, operator = excluded.operator, at = excluded.at`;

export const findOutcome = (db: Queries, id: string): Promise<Outcome | undefined> =>
  db.first`select outcome, operator, at from kit.dead_letter_outcomes where id = ${id}`;
