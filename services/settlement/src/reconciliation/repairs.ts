import { paymentCommands } from '@tiffin/contracts';
import { Problem, notFound, noteAction, saga, startSaga, type Tx } from '@tiffin/kit';
import { difference, type Account, type Leg } from '../ledger/entry.ts';
import { bookByHand, type Author } from '../manual-entries/book-by-hand.ts';
import { dismissTransfer, findUnknownTransfer, transferKey } from '../payouts/unknown-transfer-table.ts';
import { findItems, lockItems, updateItems } from './open-item-table.ts';
import { unexplainedOf, type OpenItem } from './open-item.ts';
import { ACCOUNT_FOR } from './transaction.ts';

/** Payment finds the order's charges at the processor, and gives each back once. */
export const refundLostOrder = saga<{ orderId: string }>('refund-lost-order', { version: 1 })
  .begin('noteRequest')
  .pivot('releasePayment', paymentCommands.ReleasePayment);

/** The subject's item, if it is still an exception by the books as they are now. */
async function currentException(tx: Tx, subject: string): Promise<OpenItem | undefined> {
  await updateItems(tx, [subject]);
  const isException = await tx.first`select from exceptions where subject = ${subject}`;
  return isException ? (await findItems(tx, [subject]))[0] : undefined;
}

export async function refundException(tx: Tx, subject: string): Promise<void> {
  const table = await lockItems(tx);
  if (await tx.first`select from open_items where subject = ${subject} and refund_requested`) return;
  const item = await currentException(tx, subject);
  if (!item) throw notFound(`exception ${subject}`);
  if (item.state !== 'unknown_order') {
    throw new Problem(409, 'not_refundable', 'Only a charge for an order that does not exist can be refunded here.');
  }
  await table.one`update open_items set refund_requested = true where subject = ${subject}`;
  noteAction(tx, { amount: Math.abs(unexplainedOf(item)) });
  await tx.lock(subject);
  await startSaga(tx, refundLostOrder, { key: subject, data: { orderId: subject } });
}

/** The legs of the entries that operators have booked for the subject. */
const legsBookedFor = (tx: Tx, subject: string): Promise<Leg[]> => tx.all`
  select account, amount from ledger where entry_id = any(array(
    select entry_id from ledger where leg = 1 and manual_id = any(array(select id from manual_entries where subject = ${subject}))))`;

/** Where the unexplained amount lies. What a lost order's own entries have booked is owed to its customer. */
function heldIn(item: OpenItem, earlier: Leg[]): Leg[] {
  const taken = earlier.reduce((sum, leg) => sum + (leg.account === 'customer_funds' ? leg.amount : 0), 0);
  const owed = item.state === 'unknown_order' ? item.booked - taken : 0;
  return [
    { account: ACCOUNT_FOR[item.kind], amount: owed - unexplainedOf(item) },
    { account: 'customer_funds', amount: -owed },
  ];
}

/** Moves an exception's amount to the account. A repeat changes nothing. */
export async function bookException(tx: Tx, subject: string, account: Account, author: Author): Promise<void> {
  const item = await currentException(tx, subject);
  const earlier = await legsBookedFor(tx, subject);
  if (!item) {
    if (earlier.some((leg) => leg.account === account)) return;
    if (earlier.length > 0) throw new Problem(409, 'already_resolved', 'It has been booked to another account.');
    throw notFound(`exception ${subject}`);
  }
  if (item.kind === 'transfer') {
    await tx.lock(transferKey(subject));
    if ((await findUnknownTransfer(tx, subject))?.resolution === null) {
      const detail = 'It may have paid a store or a rider. First book or dismiss it among the unknown transfers.';
      throw new Problem(409, 'holds_payee', detail);
    }
    await dismissTransfer(tx, subject);
  }
  const explains = unexplainedOf(item);
  noteAction(tx, { amount: explains });
  const legs = difference(heldIn(item, earlier), [{ account, amount: -explains }]);
  await bookByHand(tx, { kind: 'exception', legs, ...author, subject, explains });
  await updateItems(tx, [subject]);
}
