import { storeKey } from '@tiffin/contracts';
import type { Tx } from '@tiffin/kit';
import { changeStore } from './change-store.ts';
import { countMissedTicket } from './store-table.ts';

const MISSES_THAT_CLOSE = 3;

/** Nobody is watching a store that misses ticket after ticket, so it is closed before more customers wait in vain. */
export async function noteMissedTicket(tx: Tx, storeId: string): Promise<void> {
  await tx.lock(storeKey(storeId));
  const store = await countMissedTicket(tx, storeId);
  if (!store || store.missedTickets < MISSES_THAT_CLOSE) return;
  await changeStore(tx, { ...store, open: false, closedReason: 'missed_tickets' });
}
