import { duration, setting } from '../settings.ts';
import type { Job } from './job.ts';
import { pruneBefore } from './prune-clock.ts';

export const retention = setting(
  {
    /** @setting Keep it above the outbox's and Kafka's. An older message that comes back is a dead letter. */
    TIFFIN_INBOX_RETENTION: duration('14d'),
    /** @setting How far back a lost slot or a lost Kafka can be repaired. */
    TIFFIN_OUTBOX_RETENTION: duration('3d'),
    /** @setting How long an `Idempotency-Key` is remembered. */
    TIFFIN_IDEMPOTENCY_RETENTION: duration('7d'),
    /** @setting How long a finished saga's history is kept. */
    TIFFIN_SAGA_RETENTION: duration('30d'),
  },
  (values) => ({
    inbox: values.TIFFIN_INBOX_RETENTION,
    outbox: values.TIFFIN_OUTBOX_RETENTION,
    idempotencyKeys: values.TIFFIN_IDEMPOTENCY_RETENTION,
    sagas: values.TIFFIN_SAGA_RETENTION,
  }),
);

export const PRUNE_CHUNK = 5000;
export const PRUNE_EVERY_MS = 600_000;

/** Deletes inbox rows, idempotency keys and finished sagas that are past their retention, a chunk at a time. */
export const prune: Job = {
  name: 'prune',
  everyMs: PRUNE_EVERY_MS,
  async run(service) {
    const { db } = service;
    const keep = retention(service);
    const now = await pruneBefore(db, 0);
    const ago = (milliseconds: number): Date => new Date(now.getTime() - milliseconds);
    // The horizon commits first: a message whose row is gone is then always seen to be older than it.
    const { prunedBefore } = await db.one<{ prunedBefore: Date }>`
      update kit.inbox_horizon
      set pruned_before = greatest(
        pruned_before,
        (select max(sent_at) + interval '1 millisecond' from kit.inbox where sent_at < ${ago(keep.inbox)}))
      where id = 1 returning pruned_before`;
    await db.run`delete from kit.dead_letter_outcomes where at < ${ago(keep.inbox)}`;
    const deleted = [
      await db.run`
        delete from kit.inbox where id = any(array(
          select id from kit.inbox where sent_at < ${prunedBefore} limit ${PRUNE_CHUNK}))`,
      await db.run`
        delete from kit.idempotency_keys where id = any(array(
          select id from kit.idempotency_keys where created_at < ${ago(keep.idempotencyKeys)} limit ${PRUNE_CHUNK}))`,
      await db.run`
        delete from kit.sagas where id = any(array(
          select id from kit.sagas where ended_at < ${ago(keep.sagas)} limit ${PRUNE_CHUNK}))`,
    ];
    return deleted.includes(PRUNE_CHUNK);
  },
};
