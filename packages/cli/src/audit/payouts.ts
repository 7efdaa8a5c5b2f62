import { auditPayouts, type StripeTransfer } from '@tiffin/contracts';
import { validate as isUuid } from 'uuid';
import type { ApiClient } from '../client.ts';
import { unlessEqual, type Difference, type Finding } from './check.ts';
import { joinSome, type ItemOf } from './lists.ts';

type Payout = ItemOf<typeof auditPayouts>;

function bookDifferences({ state, amount, reversed, lines, inLedger }: Payout): Difference[] {
  const carried = state === 'FAILED' ? 0 : amount;
  return [
    ...unlessEqual(
      'payout_differs',
      lines ?? carried,
      carried,
      `It should carry ${carried}, but its lines are ${lines}.`,
    ),
    ...unlessEqual(
      'ledger_differs',
      inLedger,
      carried - reversed,
      `The ledger has ${inLedger} for it, not ${carried - reversed}.`,
    ),
  ];
}

/** A reversal that only Stripe has is no fault: the next run books it. */
function transferDifferences(payout: Payout, transfer: StripeTransfer): Difference[] {
  const same =
    payout.amount === transfer.amount &&
    payout.destination === transfer.destination &&
    payout.reversed <= transfer.reversed;
  const told = ({ amount, destination, reversed }: Payout | StripeTransfer): string =>
    `${amount} to ${destination}, ${reversed} reversed`;
  return unlessEqual('transfer_differs', same, true, `It is ${told(payout)}, but Stripe has ${told(transfer)}.`);
}

/** Whether a run has made the transfer since the payouts were read. */
async function isNew(operator: ApiClient, { id, group }: StripeTransfer): Promise<boolean> {
  const [found] = group && isUuid(group) ? await joinSome(operator, { payout: auditPayouts }, [group]) : [];
  return found?.payout?.state === 'PENDING' || found?.payout?.transferId === id;
}

/** Payouts are read first, so every transfer that one names is already at Stripe, and nothing needs a second look. */
export async function* payoutFindings(operator: ApiClient): AsyncGenerator<Finding> {
  const about = ({ id }: Payout, differences: Difference[]): Finding[] =>
    differences.map((it) => ({ ...it, subject: `payout ${id}` }));
  const byTransfer = new Map<string, Payout>();
  for await (const payout of operator.items<Payout>(auditPayouts.path)) {
    yield* about(payout, bookDifferences(payout));
    if (payout.transferId) byTransfer.set(payout.transferId, payout);
  }
  for await (const transfer of operator.items<StripeTransfer>('/api/audit/stripe-transfers')) {
    const { id, amount, destination, toStore } = transfer;
    const payout = byTransfer.get(id);
    byTransfer.delete(id);
    if (payout) yield* about(payout, transferDifferences(payout, transfer));
    else if (toStore && !(await isNew(operator, transfer))) {
      yield {
        kind: 'unknown_transfer',
        subject: `transfer ${id}`,
        detail: `Stripe sent ${amount} to ${destination}, and no payout has it.`,
      };
    }
  }
  for (const [id, payout] of byTransfer)
    yield* about(payout, [{ kind: 'transfer_differs', detail: `Stripe has no transfer ${id}.` }]);

  const { debits, credits } = await operator.get<{ debits: number; credits: number }>('/api/settlement/trial-balance');
  if (debits !== credits)
    yield {
      kind: 'ledger_differs',
      subject: 'ledger',
      detail: `Its debits are ${debits}, and its credits ${credits}.`,
    };
}
