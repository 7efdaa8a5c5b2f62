import { waitUntil } from '@tiffin/system';
import type { DrillStack } from './drill-stack.ts';

/** The kitchen would put a deadline that is long past down to an outage, and count no miss. */
const BRING_FORWARD = `
  with timer as (
    update kit.timers set fire_at = now(), set_at = now()
    where name = 'accept-timeout' and id = $1 returning id, fire_at)
  update tickets set accept_by = fire_at from timer where order_id = timer.id::uuid`;

/**
 * Moves one ticket's deadline to now, and leaves the rest to the kitchen's timer. A short TIFFIN_ACCEPT_TIMEOUT
 * would hold for every ticket, and close every store.
 */
export async function expireTicket(stack: DrillStack, orderId: string, signal: AbortSignal): Promise<void> {
  const move = (): Promise<boolean> =>
    stack.inDatabase('kitchen', async (client) => (await client.query(BRING_FORWARD, [orderId])).rowCount === 1);
  await waitUntil("the ticket's deadline", move, { signal, intervalMs: 500 });
}
