import { z } from 'zod';
import type { Tx } from '../core/tx.ts';
import { errorText } from '../log.ts';
import { counter, storedGauge } from '../core/metrics.ts';
import { duration, setting } from '../settings.ts';
import { errorType } from '../tracing/span.ts';
import { UnreadableMessage } from '../core/envelope.ts';
import { messageSpan, type Incoming } from './incoming.ts';

export const LONGEST_RETRY_MS = 300_000;

/** By default a message is tried eight times over about a minute before it is a dead letter. */
export const retryPolicy = setting(
  {
    /** @setting Tries before a failing message is a dead letter. */
    TIFFIN_RETRY_ATTEMPTS: z.coerce.number().int().min(1).default(8),
    /** @setting The wait after a message's first failure. It doubles each time. */
    TIFFIN_RETRY_DELAY: duration('500ms'),
  },
  ({ TIFFIN_RETRY_ATTEMPTS: attempts, TIFFIN_RETRY_DELAY: first }) => ({
    attempts,
    delay: (failures: number): number => Math.min(first * 2 ** (Math.min(failures, attempts) - 1), LONGEST_RETRY_MS),
  }),
);

/** Sent before the time up to which the inbox is pruned. Only a person can tell whether it was applied. */
export class TooOld extends Error {
  constructor() {
    super('The message is older than the inbox remembers, so it may have been applied already');
  }
}

const countFailure = counter('tiffin_message_failures_total', 'Attempts to apply a message that failed.', ['topic']);

export const parkedGauge = storedGauge(
  'tiffin_parked_messages',
  'Messages set aside: being retried, waiting behind another, or dead letters.',
  ['state'],
  ({ db }) => db.all`
    select state, count(position) as value
    from unnest(array['retrying', 'waiting', 'dead']) as state
    left join kit.parked on state = case when dead then 'dead' when fault is null then 'waiting' else 'retrying' end
    group by state`,
);

/** Parks a message behind earlier ones of its topic and key. It is tried when they are gone. */
export async function park(tx: Tx, { id, topic, key, type, body }: Incoming): Promise<void> {
  await tx.one`
    insert into kit.parked (id, topic, key, type, body, attempts, dead, retry_at)
    values (${id}, ${topic}, ${key}, ${type}, ${Buffer.from(body)}, 0, false, ${tx.now})`;
}

/** Notes why a parked message could not be applied, and decides whether and when it is tried again. */
export async function recordFailure(tx: Tx, message: Incoming, error: unknown, awaited: boolean): Promise<void> {
  const parked = await tx.first<{ attempts: number; dead: boolean }>`
    select attempts, dead from kit.parked where id = ${message.id}`;
  if (!parked) return;
  messageSpan(tx, message)?.fail(errorType(error));
  const policy = retryPolicy(tx);
  const attempts = parked.attempts + 1;
  const fault = error instanceof UnreadableMessage ? 'unreadable' : error instanceof TooOld ? 'too_old' : 'failed';
  const isSpent = fault !== 'failed' || attempts >= policy.attempts;
  // A dead letter that now fails in another way may have attempts left, and stays listed while it uses them.
  const dead = parked.dead || isSpent;
  const retryAt = fault === 'failed' && (awaited || !isSpent) ? new Date(Date.now() + policy.delay(attempts)) : null;
  await tx.one`
    update kit.parked
    set fault = ${fault}, error = ${errorText(error).replaceAll('\0', '').slice(0, 1000)}, attempts = ${attempts},
        dead = ${dead}, retry_at = ${retryAt}
    where id = ${message.id}`;
  tx.afterCommit(() => {
    const { id, topic, key, type } = message;
    const fields = { err: error, messageId: id, topic, key, type, attempts };
    if (dead) tx.log.error(fields, 'message is a dead letter');
    else tx.log.warn(fields, 'message failed and is parked');
    countFailure(tx.service, { topic });
    if (retryAt) tx.service.wake('parked', retryAt);
  });
}
