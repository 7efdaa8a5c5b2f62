import type { ReactNode } from 'react';
import type { Order, Refund } from '../../api/index.ts';
import { hasFailedBefore } from '../../removal-refund.ts';
import { money, UnpricedLines } from '../../ui/index.ts';

function ofRefund({ amount, points, state }: Refund, hasFailed: boolean): string | null {
  const refund = `Your refund of ${money(amount)}${points ? `, ${money(points)} of it as points,` : ''}`;
  switch (state) {
    case 'APPROVED':
      return `${refund} is on its way.`;
    case 'SUCCEEDED':
      return `${refund} has been paid.`;
    // Another has taken its place, which waits for an operator as REQUESTED.
    case 'FAILED':
      return null;
    case 'REQUESTED':
      return hasFailed
        ? `${refund} did not reach your card. It is with support to be sent again, and you need not ask for it.`
        : `${refund} waits while support checks whether you have had it already. You need not ask for it.`;
    case 'DENIED':
      return hasFailed
        ? `${refund} did not reach your card, and support has not sent it again. Ask them about it.`
        : `${refund} was not sent, since support had refunded that amount already.`;
  }
}

/** The bill stays as it was charged, so this says what will not come, and what goes back for it. */
export function RemovedItems({ order }: { order: Order }): ReactNode {
  const { removedLines, refunds, stage } = order;
  if (removedLines.length === 0) return null;
  // A cancel gives everything back, and `Outcome` says how that went.
  const own = stage === 'canceled' ? [] : refunds.filter(({ removal, amount }) => removal && amount > 0);
  return (
    <section className="note warn stack" aria-label="Removed by the store">
      <strong>The store took these off your order:</strong>
      <UnpricedLines lines={removedLines} />
      {own.map((refund) => {
        const text = ofRefund(refund, hasFailedBefore(order, refund));
        return text && <p key={refund.id}>{text}</p>;
      })}
    </section>
  );
}
