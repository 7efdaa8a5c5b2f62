import type { Service } from '../service.ts';
import type { Delivery } from './envelope.ts';

/** Which part of the outbox a relay carries. Rows are shared out by key, so that one key has one relay. */
export interface Share {
  readonly index: number;
  readonly of: number;
}

const PAGE = 500;

/**
 * Delivers the oldest outbox rows, then deletes them, and says whether there were any. It keeps no cursor,
 * because a transaction can commit after one with a higher position.
 */
export async function relayOnce(
  { db }: Service,
  deliver: (deliveries: Delivery[]) => Promise<void>,
  share: Share = { index: 0, of: 1 },
): Promise<boolean> {
  const rows = await db.all<Delivery & { position: number }>`
    select position, topic, key, payload as body from kit.outbox
    where abs(hashtext(key) % ${share.of}) = ${share.index}
    order by position limit ${PAGE}`;
  if (rows.length === 0) return false;
  await deliver(rows);
  await db.run`delete from kit.outbox where position = any(${rows.map((row) => row.position)}::bigint[])`;
  return true;
}
