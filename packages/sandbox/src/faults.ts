import { z } from 'zod';
import { invalidRequest } from './api-error.ts';

const count = z.int().min(0).default(0);

const faultsSchema = z.strictObject({
  /** The next N writes are carried out, or replayed, and their connections closed with no answer. */
  dropReplies: count,
  /** Every call is carried out at once and answered this much later. */
  delayMs: z.int().min(0).max(3_600_000).default(0),
  /** The next N new writes do nothing and answer 500, which their keys then replay. */
  errorsBeforeWrite: count,
  /** The next N new writes are carried out and answer 500, which their keys then replay. */
  errorsAfterWrite: count,
  /** The next N new writes answer 500, which their keys then replay, and are carried out 3 s later. */
  errorsWrittenLater: count,
  /** The next N writes get 403, as a restricted key does. Their idempotency keys stay unused. */
  forbidWrites: count,
  /** Each endpoint answers 429 beyond this rate, after a second's worth at once. 0 is no limit. */
  requestsPerSecond: count,
  /** Events are recorded, and never delivered. */
  dropWebhooks: z.boolean().default(false),
  /** Each new event is delivered twice. */
  repeatWebhooks: z.boolean().default(false),
  /** New charges are pending until a control releases them. */
  holdFunds: z.boolean().default(false),
  /** A search misses an object for at least this long after it is made. */
  searchLagMs: z.int().min(0).max(3_600_000).default(0),
  /** Refunds settle or fail only when a control says so. */
  holdRefunds: z.boolean().default(false),
});

type Faults = z.infer<typeof faultsSchema>;

export function noFaults(): Faults {
  return faultsSchema.parse({});
}

export function parseFaults(json: string): Faults {
  let given: unknown;
  try {
    given = JSON.parse(json || '{}');
  } catch {
    throw invalidRequest('Faults are sent as JSON, such as {"dropReplies": 1}.');
  }
  const parsed = faultsSchema.safeParse(given);
  if (!parsed.success) throw invalidRequest(z.prettifyError(parsed.error));
  return parsed.data;
}

type CountedFault = 'dropReplies' | 'errorsBeforeWrite' | 'errorsAfterWrite' | 'errorsWrittenLater' | 'forbidWrites';

/** Whether a counted fault hits this request. */
export function strikes(faults: Faults, fault: CountedFault): boolean {
  if (faults[fault] === 0) return false;
  faults[fault] -= 1;
  return true;
}
