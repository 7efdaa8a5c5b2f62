import type { ReactNode } from 'react';
import { apiUrl } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { money, shortId } from '../../ui/index.ts';
import { RiderPayField, riderPayIn } from '../actions/rider-pay-field.tsx';
import { changeOrder } from '../changes/changes.ts';
import { FaultSelect, REFUNDED, type Fault } from './fault-select.tsx';
import type { OrderDetail } from './order-detail.ts';

const UNPAID = { store: 'it earns nothing', platform: 'the store is paid' };
const CARRIED = { store: 'it earns nothing, and pays the rider', platform: 'it pays the store and the rider' };
const MISCHARGED = { store: 'only for a refund made at the processor', platform: 'it bears the difference' };

/** Such an order is held for its fault too, but resolving it names that. */
function isHeldAsUndelivered({ order, ticket, delivery, settlement }: OrderDetail): boolean {
  if (!order) return delivery?.state === 'FAILED' || Boolean(ticket?.notCollectedAt);
  if (!order.undelivered) return false;
  return order.undelivered.resolution ? !settlement?.fault : order.state !== 'CANCELED';
}

export function needsFault(detail: OrderDetail): boolean {
  const { order, settlement } = detail;
  if (!settlement || isHeldAsUndelivered(detail)) return false;
  const isOwed = order?.stage === 'delivered' || order?.undelivered?.resolution?.fault === 'customer';
  return settlement.holds.includes('awaiting_fault') || (settlement.holds.includes('capture_failed') && isOwed);
}

/** What the operator is asked to name the fault of. */
function lossOf({ order, settlement }: OrderDetail): { what: string; options: typeof UNPAID; riderPay?: number } {
  if (!settlement?.holds.includes('awaiting_fault')) return { what: 'The card could not be charged.', options: UNPAID };
  if (order?.state === 'CANCELED') {
    const { riderPay } = settlement;
    return { what: 'The food was wasted.', options: riderPay > 0 ? CARRIED : UNPAID, riderPay };
  }
  if (settlement.shortfall) {
    const side = settlement.shortfall > 0 ? 'less' : 'more';
    return {
      what: `The card was charged ${money(Math.abs(settlement.shortfall))} ${side} than the total.`,
      options: MISCHARGED,
    };
  }
  const isDispute = order?.refunds.some(({ dispute, fault, state }) => dispute && !fault && state !== 'FAILED');
  return { what: isDispute ? 'A dispute was lost.' : 'A refund was made at the card processor.', options: REFUNDED };
}

export function FaultDecision({ detail }: { detail: OrderDetail }): ReactNode {
  const { orderId } = detail;
  const { what, options, riderPay = 0 } = lossOf(detail);
  const url = apiUrl('/api/settlement/orders/{orderId}/fault', { orderId });
  return (
    <div className="stack decision">
      <p>{what}</p>
      <div className="row">
        <Confirm
          label="Decide fault"
          question={`Who bears the loss on order ${shortId(orderId)}?`}
          submit="Decide for good"
          kind="primary"
          action={(field) => changeOrder(orderId, url, { fault: field('fault') as Fault, riderPay: riderPayIn(field) })}
        >
          <p>Your decision is final.</p>
          <FaultSelect {...options} />
          {riderPay > 0 && <RiderPayField usual={riderPay} />}
        </Confirm>
      </div>
    </div>
  );
}
