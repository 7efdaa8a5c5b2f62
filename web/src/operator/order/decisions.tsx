import type { ReactNode } from 'react';
import { apiUrl } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Field, Section } from '../../ui/index.ts';
import { AssignRider } from '../actions/assign-rider.tsx';
import { CancelOrder } from '../actions/cancel-order.tsx';
import { EndDelivery } from '../actions/end-delivery.tsx';
import { EndPickup } from '../actions/end-pickup.tsx';
import { ResolveOrder } from '../actions/resolve-order.tsx';
import { changeOrder } from '../changes/changes.ts';
import { FaultDecision, needsFault } from './fault-decision.tsx';
import type { OrderDetail } from './order-detail.ts';
import { RefundDecision } from './refund-decision.tsx';

function HoldPayout({ orderId }: { orderId: string }): ReactNode {
  const url = apiUrl('/api/settlement/orders/{orderId}/hold', { orderId });
  return (
    <Confirm
      label="Hold payout"
      question="Keep this order out of payouts?"
      submit="Hold"
      action={(field) => changeOrder(orderId, url, { reason: field('reason') })}
    >
      <Field label="Reason for the hold" name="reason" hint="The store can read it." required maxLength={500} />
    </Confirm>
  );
}

function ReleaseHold({ orderId }: { orderId: string }): ReactNode {
  const url = apiUrl('/api/settlement/orders/{orderId}/release', { orderId });
  return (
    <Confirm
      label="Release hold"
      question="Let this order be paid out?"
      submit="Yes, release it"
      action={() => changeOrder(orderId, url, {})}
    >
      <p>Once a payout has taken it, it cannot be held again.</p>
    </Confirm>
  );
}

/** Each depends only on the service that carries it out. */
function buttonsFor({ orderId, order, ticket, delivery, settlement }: OrderDetail): ReactNode[] {
  const isHeld = settlement?.holds.includes('operator');
  const canHold = !isHeld && ['OPEN', 'HOLD', 'READY'].includes(settlement?.state ?? '');
  const canResolve = order?.stage === 'undelivered' && !order.undelivered?.resolution;
  const canAssign = ['WAITING', 'ASSIGNED', 'PICKED_UP'].includes(delivery?.state ?? '');
  const awaitsCustomer =
    ticket?.fulfilment === 'pickup' && ticket.state === 'READY' && !ticket.handedOverAt && !ticket.notCollectedAt;
  const canCancel = order && !['delivered', 'undelivered', 'rejected', 'canceling', 'canceled'].includes(order.stage);
  return [
    canResolve && <ResolveOrder key="resolve" order={order} />,
    canAssign && <AssignRider key="assign" orderId={orderId} />,
    delivery?.state === 'PICKED_UP' && <EndDelivery key="delivery" orderId={orderId} />,
    awaitsCustomer && <EndPickup key="pickup" orderId={orderId} />,
    isHeld && <ReleaseHold key="release" orderId={orderId} />,
    canHold && <HoldPayout key="hold" orderId={orderId} />,
    canCancel && <CancelOrder key="cancel" orderId={orderId} />,
  ].filter(Boolean);
}

/** What the order's state allows an operator to do. */
export function Decisions({ detail }: { detail: OrderDetail }): ReactNode {
  const { order, unavailable } = detail;
  const requests = order?.refunds.filter(({ state }) => state === 'REQUESTED') ?? [];
  const hasFault = needsFault(detail);
  const buttons = buttonsFor(detail);

  return (
    <Section title="Decisions" className="card">
      {hasFault && <FaultDecision detail={detail} />}
      {order && requests.map((refund) => <RefundDecision key={refund.id} order={order} refund={refund} />)}
      {buttons.length > 0 && <div className="row">{buttons}</div>}
      {unavailable.some((part) => part !== 'payment') ? (
        <p className="muted">Some decisions need a service that is not answering.</p>
      ) : (
        !hasFault && buttons.length + requests.length === 0 && <p className="muted">There is nothing to decide.</p>
      )}
    </Section>
  );
}
