import type { Queries } from '../database/queries.ts';
import type { MessageType } from '../declare/messages.ts';
import type { Logger } from '../log.ts';
import type { Env } from '../settings.ts';
import type { Trace } from '../trace.ts';
import type { Envelope } from './envelope.ts';
import type { Service } from './service.ts';

/**
 * One handler's view of the transaction that it runs in. The handler holds its key from start to end, and may
 * be run again after a rollback, so it does nothing that the database cannot undo.
 */
export interface Tx extends Queries {
  readonly service: Service;
  readonly env: Env;
  readonly now: Date;
  readonly log: Logger;
  /** The kit replaces it when it starts a span for this handler. */
  trace: Trace;
  /** The kit sets it for a subscription's handler, which reads it with `eventOf`. */
  envelope?: Envelope;
  /**
   * Holds further keys until the handler ends: rows that handlers of other keys change too, such as a counter.
   * Ask for them in one call; a batch takes them in a fixed order. `select for update` is not enough, because
   * the handlers of one batch share their row locks.
   */
  lock(...keys: string[]): Promise<void>;
  holds(key: string): boolean;
  /**
   * Adds an event to the outbox. It is sent if, and only if, this transaction commits. `Data` is inferred from the
   * parameter of `key`, so that where `event` may be one of several, `data` has to suit them all.
   */
  publish<Data>(event: MessageType & { key: (data: Data) => string }, data: NoInfer<Data>): void;
  /**
   * For counters and wake-ups, which must not see work that is rolled back. A crash may skip the hook. If the hook
   * throws, that is logged, and the work has still succeeded.
   */
  afterCommit(hook: () => void): void;
}
