import { orderVersions } from '@tiffin/contracts';
import { startSaga, type Job, type Service, type Tx } from '@tiffin/kit';
import { ORDERS_PER_TRANSACTION } from '../orders/settlement-table.ts';
import { findItems, openItems, updateItems } from './open-item-table.ts';
import { recheckPayment } from './recheck-payment.ts';

interface ItemPage {
  readonly subjects: string[];
  /** The orders among them that have no sale, and that the order service does not have. */
  readonly missing: ReadonlySet<string>;
  readonly next?: string;
}

/** Throws if the order service is needed, and does not answer. */
export async function readItems({ db, peers }: Service, after = ''): Promise<ItemPage> {
  const rows = await db.all<{ subject: string }>`
    select subject from open_items where subject > ${after} order by subject limit ${ORDERS_PER_TRANSACTION}`;
  const subjects = rows.map(({ subject }) => subject);
  const orderIds = (await findItems(db, subjects))
    .filter(({ kind, sold }) => kind === 'order' && !sold)
    .map(({ subject }) => subject);
  const missing = new Set(orderIds);
  if (orderIds.length > 0)
    for (const { orderId } of await peers.ask(orderVersions, { orderIds })) missing.delete(orderId);
  return { subjects, missing, next: subjects[ORDERS_PER_TRANSACTION - 1] };
}

/**
 * Where an order differs, a webhook may have been lost, so payment is asked to look. It is also asked about an open
 * dispute, whose loss makes no transaction.
 */
export async function matchItems(tx: Tx, { subjects, missing }: ItemPage): Promise<void> {
  if (subjects.length === 0) return;
  const items = await updateItems(tx, subjects, ({ subject }) => !missing.has(subject));
  const doubted = items.filter(({ state, disputed }) => state === 'order_differs' || (state === 'open' && disputed));
  await tx.lock(...doubted.map(({ subject }) => subject));
  for (const { subject: key } of doubted) await startSaga(tx, recheckPayment, { key, data: { orderId: key } });
}

/** Clears the items whose orders' events have come since the last reconciliation. */
export const rematchItems: Job = {
  name: 'rematch-items',
  everyMs: 2000,
  async run({ db }, stopping) {
    for (let after: string | undefined = ''; after !== undefined && !stopping.aborted;) {
      const rows: { subject: string }[] = await db.all`
        select subject from open_items
        where (state = 'order_differs' or state = 'unknown_order' and refund_requested) and subject > ${after}
        order by subject limit ${ORDERS_PER_TRANSACTION}`;
      const subjects = rows.map(({ subject }) => subject);
      if (subjects.length > 0) await db.transact(openItems.key('all'), (tx) => updateItems(tx, subjects));
      after = subjects[ORDERS_PER_TRANSACTION - 1];
    }
  },
};
