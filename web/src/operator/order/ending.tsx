import type { ReactNode } from 'react';
import { apiUrl, useApi, type Order } from '../../api/index.ts';
import { unitsIn, words } from '../../ui/index.ts';

const CAUSES = new Map([
  ['canceled_by_customer', 'The customer canceled it.'],
  ['canceled_by_store', 'The store canceled it.'],
  ['store_rejected', 'The store turned it down.'],
  ['accept_timeout', 'Canceled automatically: the store did not accept it in time.'],
  ['consumer_erased', 'Canceled automatically: the customer’s account was erased.'],
  ['payment_lost', 'Canceled automatically: the card could not be charged.'],
  ['refunded_at_processor', 'Canceled automatically: the whole charge was refunded at the card processor.'],
  ['undelivered', 'Canceled when an operator resolved it as not delivered.'],
  ['timeout', 'Rejected: a service or the card processor did not answer in time.'],
  ['challenge_timeout', 'Rejected: the customer did not confirm the payment with their bank in time.'],
]);

/** The first to ask is the one whose request was carried out. */
function ByOperator({ orderId }: { orderId: string }): ReactNode {
  const url = apiUrl('/api/operator-actions/{service}', { service: 'order', path: `/api/orders/${orderId}/cancel` });
  const name = useApi(url, { everyMs: false }).data?.items.at(-1)?.operator;
  return `${name ? `The operator ${name}` : 'An operator'} canceled it.`;
}

function Cause({ order: { id, stage, reasonCode, reasonText, lines, removedLines } }: { order: Order }): ReactNode {
  if (!reasonCode) return `${words(stage)}, with no cause on record.`;
  if (reasonCode === 'canceled_by_store' && unitsIn(removedLines) === unitsIn(lines))
    return 'The store removed every item, which canceled it.';
  const cause = CAUSES.get(reasonCode) ?? `${words(stage)}: ${words(reasonCode).toLowerCase()}.`;
  // Any text that an automatic cancel has was written for an earlier one, which was refused.
  if (!reasonCode.startsWith('canceled_by_')) return cause;
  return (
    <>
      {reasonCode === 'canceled_by_operator' ? <ByOperator orderId={id} /> : cause}{' '}
      {reasonText ? `They wrote: “${reasonText}”` : 'No reason is on record.'}
    </>
  );
}

/** Who ended an order that was canceled or rejected, and why. */
export function Ending({ order }: { order: Order }): ReactNode {
  if (order.stage !== 'canceled' && order.stage !== 'rejected') return null;
  return (
    <p className="note words">
      <Cause order={order} />
    </p>
  );
}
