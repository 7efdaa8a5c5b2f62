import type { Service } from '../core/service.ts';
import type { Trace } from '../trace.ts';
import type { OutsideCall } from './outside-call.ts';

/** A call that is due later than this was put off by a clock that was ahead. */
export const LONGEST_RETRY_SECONDS = 86_400;

interface Attempt {
  readonly position: number;
  readonly key: string;
  /** Undefined if the stored one could not be read. */
  readonly input: unknown;
  readonly attempts: number;
  readonly trace: Trace;
}

/** Puts a best-effort call off until its next attempt, or gives it up. */
export async function recordFailure(
  service: Service,
  call: OutsideCall,
  { position, key, input, attempts, trace }: Attempt,
  error: unknown,
): Promise<void> {
  const waitMs = call.bestEffort?.retryAfterMs[attempts - 1];
  await service.db.transact(
    key,
    async (tx) => {
      // Either finds nothing if the call was canceled, or another replica has claimed it since.
      const row = await (waitMs === undefined
        ? tx.first<{ nextAt: null }>`
            delete from kit.outside_calls where position = ${position} and attempts = ${attempts}
            returning null as next_at`
        : tx.first<{ nextAt: Date }>`
            update kit.outside_calls set due_at = now() + make_interval(secs => ${withJitter(waitMs) / 1000})
            where position = ${position} and attempts = ${attempts} returning due_at as next_at`);
      if (!row) return;
      if (input === undefined) tx.log.error({ err: error, call: call.name, key, ...row }, 'a call cannot be read');
      else await call.bestEffort?.failed(tx, input, { error, nextAt: row.nextAt });
    },
    trace,
  );
}

/** Up to a tenth shorter, so that calls which failed together do not come back together. */
const withJitter = (waitMs: number): number => waitMs * (1 - Math.random() / 10);
