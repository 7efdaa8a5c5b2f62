import { Problem, noteAction, type Tx } from '@tiffin/kit';
import { post } from '../ledger/ledger-table.ts';
import { fromPayee, plainLine, type Entry } from '../ledger/entry.ts';
import { accountOf, payeeKey, type Payee } from '../ledger/payee.ts';
import { loadPayout, payoutTable, undecidedOf, type Payout, type ReversalResolution } from './payout-table.ts';

/** How far below zero the payee's balance would be without the reversals that wait for a decision. */
async function debtOf(tx: Tx, payee: Payee): Promise<number> {
  const { debt } = await tx.one<{ debt: number }>`
    select (select -coalesce(sum(owed), 0) from balance_parts
            where account = ${accountOf(payee.kind)} and owner_id = ${payee.id})
         + (select coalesce(sum(reversed - repaid - kept), 0) from payouts
            where payee = ${payeeKey(payee)} and reversed > repaid + kept) as debt`;
  return Math.max(0, debt);
}

function keptEntry({ id, payee, transferId }: Payout, amount: number, at: Date): Entry {
  return {
    kind: 'transfer_kept',
    payoutId: id,
    legs: fromPayee(payee, 'platform_faults', amount),
    line: plainLine(payee, -amount, transferId ?? undefined, at),
  };
}

/**
 * Decides all that has been reversed since the last decision. It went back into the payee's balance when it was found.
 * To repay it is to leave it there, and to keep it is to leave only what clears a debt. The transaction must hold the
 * payee's key.
 */
export async function decideReversal(tx: Tx, payoutId: string, resolution: ReversalResolution): Promise<void> {
  const payout = await loadPayout(tx, payoutId);
  const amount = undecidedOf(payout);
  if (amount === 0) {
    if (payout.resolution === resolution) return;
    if (payout.resolution) {
      throw new Problem(409, 'already_resolved', `The reversal's resolution is already "${payout.resolution}".`);
    }
    throw new Problem(409, 'not_reversed', 'No run has found a reversal of this payout.');
  }
  noteAction(tx, { amount, [`${payout.payee.kind}Id`]: payout.payee.id });
  const [repaid, kept] = resolution === 'repay' ? [amount, 0] : [0, amount];
  const gained = kept - (await debtOf(tx, payout.payee));
  if (gained > 0) await post(tx, [keptEntry(payout, gained, tx.now)]);
  await payoutTable.locked(tx, payout.payee).one`
    update payouts set repaid = repaid + ${repaid}, kept = kept + ${kept}, resolution = ${resolution}
    where id = ${payoutId}`;
}
