import { Problem, newId, notFound, noteAction, type Tx } from '@tiffin/kit';
import { post } from '../ledger/ledger-table.ts';
import { findPayee, payeeKey, type Payee, type PayeeIds } from '../ledger/payee.ts';
import { recordReversed, transferEntry } from './record-transfer.ts';
import { insertPayouts, type NewPayout } from './payout-table.ts';
import { findUnknownTransfer, payeesOf, type UnknownTransfer } from './unknown-transfer-table.ts';

interface Resolution extends Partial<PayeeIds> {
  readonly resolution: NonNullable<UnknownTransfer['resolution']>;
}

/** The transfer becomes a payout with a negative line, which cancels out the lines that it had paid. */
async function bookTransfer(tx: Tx, transfer: UnknownTransfer, chosen?: Payee): Promise<void> {
  const { id, destination, amount, createdAt } = transfer;
  const held = payeesOf(transfer);
  const payee = chosen ? held.find((it) => payeeKey(it) === payeeKey(chosen)) : held.length === 1 ? held[0] : undefined;
  if (!payee) {
    const choices = held.map((it) => `${it.kind}Id ${it.id}`).join(', ');
    throw new Problem(422, 'unknown_store', `Name who was paid, one of: ${choices}.`);
  }
  await tx.lock(payeeKey(payee));
  const paid: NewPayout = { id: newId(), payee, method: 'stripe', destination, amount, state: 'PAID', transferId: id };
  for (const payout of await insertPayouts(tx, [paid], createdAt)) {
    await post(tx, [transferEntry('transfer_booked', payout, -amount, createdAt)]);
    await recordReversed(tx, payout, transfer.reversed);
  }
}

/** Ends the hold that an unknown transfer puts on its payees. The transaction must hold the transfer's key. */
export async function resolveTransfer(tx: Tx, id: string, { resolution, ...ids }: Resolution): Promise<void> {
  const transfer = await findUnknownTransfer(tx, id);
  if (!transfer) throw notFound(`unknown transfer ${id}`);
  noteAction(tx, { amount: transfer.amount, ...ids });
  if (transfer.resolution === resolution) return;
  if (transfer.resolution) {
    throw new Problem(409, 'already_resolved', `The transfer's resolution is already "${transfer.resolution}".`);
  }
  if (resolution === 'book') await bookTransfer(tx, transfer, findPayee(ids));
  await tx.one`update unknown_transfers set resolution = ${resolution} where id = ${id}`;
}
