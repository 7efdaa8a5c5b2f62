import type { Service } from '../service.ts';
import type { Delivery } from './envelope.ts';

const PAGE = 1000;

/**
 * Delivers the oldest outbox rows, then deletes them, and says whether more were waiting. It keeps no cursor,
 * because a transaction can commit after one with a higher position.
 */
export async function relayOnce({ db }: Service, deliver: (deliveries: Delivery[]) => Promise<void>): Promise<boolean> {
  const rows = await db.all<Delivery & { position: number }>`
    select position, topic, key, payload as body from kit.outbox order by position limit ${PAGE}`;
  if (rows.length === 0) return false;
  await deliver(rows);
  await db.run`delete from kit.outbox where position = any(${rows.map((row) => row.position)}::bigint[])`;
  return rows.length === PAGE;
}
