import type { ReactNode } from 'react';
import { apiUrl, type Order, type Refund } from '../../api/index.ts';
import { hasFailedBefore } from '../../removal-refund.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { money } from '../../ui/index.ts';
import { changeOrder } from '../changes/changes.ts';
import { FaultSelect, REFUNDED, type Fault } from './fault-select.tsx';
import { RefundedLines } from './refunded-lines.tsx';

export function RefundDecision({ order, refund }: { order: Order; refund: Refund }): ReactNode {
  const url = apiUrl('/api/orders/{id}/refunds/{refundId}/decision', { id: order.id, refundId: refund.id });
  const grant = (fault: Fault): Promise<void> => changeOrder(order.id, url, { approve: true, fault });
  const deny = (): Promise<void> => changeOrder(order.id, url, { approve: false });
  const amount = money(refund.amount);
  const lines = <RefundedLines order={order} lines={refund.lines} />;

  if (refund.removal) {
    const hasFailed = hasFailedBefore(order, refund);
    return (
      <div className="stack decision">
        <p className="words">
          {hasFailed ? (
            <>
              The refund for items that the store removed has failed. The customer is still owed{' '}
              <strong>{amount}</strong>.
            </>
          ) : (
            <>
              The store removed items for <strong>{amount}</strong>. A refund of that amount was made at the processor,
              and may be for the same items.
            </>
          )}
          {lines}
        </p>
        <div className="row">
          <Confirm
            label={hasFailed ? 'Send again' : 'Send another'}
            question={`Send ${amount} again?`}
            submit="Send refund"
            kind="primary"
            action={() => grant('store')}
          >
            <p>It goes back the way the order was paid, at the store’s cost.</p>
          </Confirm>
          <Confirm
            label="Do not send"
            question={`Do not send ${amount}?`}
            submit="Deny refund"
            kind="danger"
            action={deny}
          >
            <p>
              {hasFailed
                ? 'The customer stays charged for food that they did not get.'
                : 'The refund that was made at the processor stands for these items.'}{' '}
              This cannot be undone.
            </p>
          </Confirm>
        </div>
      </div>
    );
  }
  return (
    <div className="stack decision">
      <p className="words">
        The customer asks for <strong>{amount}</strong>
        {refund.reason && <>: “{refund.reason}”</>}
        {lines}
      </p>
      <div className="row">
        <Confirm
          label="Grant refund"
          question={`Refund ${amount}?`}
          submit="Yes, refund it"
          kind="primary"
          action={(field) => grant(field('fault') as Fault)}
        >
          <p>It goes back the way the order was paid. This cannot be undone.</p>
          <FaultSelect {...REFUNDED} />
        </Confirm>
        <Confirm
          label="Deny refund"
          question={`Deny the refund of ${amount}?`}
          submit="Yes, deny it"
          kind="danger"
          action={deny}
        >
          <p>The customer gets nothing back for this request. This cannot be undone.</p>
        </Confirm>
      </div>
    </div>
  );
}
