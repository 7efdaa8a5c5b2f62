import { outsideCall, type CallAttempt, type Tx } from '@tiffin/kit';
import { holdIfRefused } from '@tiffin/stripe';
import { validate as isUuid } from 'uuid';
import { findPayee, idsOf, payeeKey, payeeOf } from '../ledger/payee.ts';
import { roomAtStripe } from '../stripe.ts';
import { recordFailed, recordTransfer } from './record-transfer.ts';
import { loadPayout, payoutTable, type Payout } from './payout-table.ts';
import { isStale } from './stale-call.ts';
import {
  sendTransfer,
  transfersSince,
  transfersTo,
  type Transfer,
  type TransferOrder,
  type TransferResult,
} from './stripe-transfers.ts';
import { noteUnknownTransfer, transferKey } from './unknown-transfer-table.ts';

/** Each transfer's call has a key of its own, so one that is held keeps no other waiting. */
export const payoutKey = (payoutId: string): string => `payout/${payoutId}`;

/**
 * A transfer to the payee that the payout's amount does not allow for, unless the payout's own is there too. It may have
 * paid the same lines: by hand, or by a payout that a restored database has forgotten.
 */
async function overtakingTransfer(order: TransferOrder, attempt: CallAttempt): Promise<Transfer | undefined> {
  const { service } = attempt;
  const { payoutId, destination, claimedAt } = order;
  const payee = payeeKey(payeeOf(order));
  const since = claimedAt && new Date(claimedAt) < attempt.requestedAt ? new Date(claimedAt) : attempt.requestedAt;
  const stale = await isStale({ service, requestedAt: since });
  const latest = await transfersTo(service, destination, stale ? 10_000 : 100);
  // A restored database has also forgotten if the payee has changed its account since.
  const anywhere = stale ? await transfersSince(service, since) : [];
  const namedBy = (transfer: Transfer): string | undefined => {
    const named = findPayee(transfer);
    return named && payeeKey(named);
  };
  const transfers = [
    ...latest.filter((it) => (namedBy(it) ?? payee) === payee),
    ...anywhere.filter((it) => namedBy(it) === payee && it.destination !== destination),
  ];
  if (transfers.some(({ group }) => group === payoutId)) return undefined;
  const groups = transfers.map(({ group }) => (isUuid(group) ? group : null));
  const found = await service.db.first<{ id: string }>`
    select id from unnest(${transfers.map(({ id }) => id)}::text[], ${groups}::uuid[]) as transfer (id, payout_id)
    where not exists (select from payouts where id = transfer.payout_id and state = 'PENDING')
      and not exists (
        select from unknown_transfers
        where id = transfer.id and (resolution = 'dismiss' or payees <> '{}' and ${payee} <> all(payees)))
      and not exists (
        select from payouts
        where transfer_id = transfer.id and (run_id is not null or payee <> ${payee} or
          -- It was booked before this payout was made. The ledger's order needs no clock.
          (select min(entry_id) from ledger where payout_id = payouts.id and leg = 1) <
          (select min(entry_id) from ledger where payout_id = ${payoutId} and leg = 1)))
    limit 1`;
  return transfers.find(({ id }) => id === found?.id);
}

/** Whether a request of this round may have reached Stripe. An operator who releases a call vouches for earlier rounds. */
async function mayHaveBeenSent(
  { payoutId }: TransferOrder,
  { service, round, attempt }: CallAttempt,
): Promise<boolean> {
  return round === 1 ? attempt > 1 : (await loadPayout(service.db, payoutId)).sentRound === round;
}

type Result = TransferResult & { readonly overtakenBy?: Transfer };

async function transferUnlessOvertaken(order: TransferOrder, attempt: CallAttempt): Promise<Result> {
  const { service, round, held } = attempt;
  if (held) return sendTransfer(order, attempt);
  const other = await overtakingTransfer(order, attempt);
  if (other) {
    const message = `The ${payeeOf(order).kind} has had the transfer ${other.id}, which this payout does not allow for.`;
    const refusal = { code: 'overtaken_by_later_transfer', message };
    if (!(await mayHaveBeenSent(order, attempt))) return { refusal, overtakenBy: other };
    // To fail the payout would free its lines, while Stripe may yet pay them.
    await attempt.hold(message);
    throw new Error(message);
  }
  if (round > 1) await service.db.one`update payouts set sent_round = ${round} where id = ${order.payoutId}`;
  return sendTransfer(order, attempt);
}

export const transferCall = outsideCall<TransferOrder, Result>('transfer', {
  perform: (order, attempt) => transferUnlessOvertaken(order, attempt).catch(holdIfRefused(attempt)),
  room: roomAtStripe,
  async record(tx, order, result) {
    const { payoutId } = order;
    if (result.overtakenBy) {
      await tx.lock(transferKey(result.overtakenBy.id));
      await noteUnknownTransfer(tx, result.overtakenBy);
    }
    await tx.lock(payeeKey(payeeOf(order)));
    if ('transfer' in result) return recordTransfer(tx, payoutId, result.transfer);
    const payout = await loadPayout(tx, payoutId);
    if (payout.state !== 'PENDING') return;
    if (result.refusal.code !== 'balance_insufficient') return recordFailed(tx, payout, result.refusal);
    await payoutTable.locked(tx, payout.payee).one`
      update payouts set funds = 'lacking', refusals = refusals + 1, sent_round = null,
                         owed_since = coalesce(owed_since, created_at)
      where id = ${payoutId}`;
  },
});

/** The transaction must hold the payout's key. */
export function requestTransfer(
  tx: Tx,
  { id: payoutId, payee, destination, amount, claimedAt, refusals }: Payout,
): void {
  const order = { payoutId, ...idsOf(payee), destination, amount, claimedAt: claimedAt.toISOString(), refusals };
  transferCall.request(tx, payoutKey(payoutId), order, payoutId);
}
