import type { ReactNode } from 'react';
import type { Assignment, Rider } from '../api/index.ts';
import { dateTime, Empty, NextStep, shortId } from '../ui/index.ts';

/** How the last job ended, if it was delivered or given back. `LostJobs` has the other endings. */
function ofLastJob({ orderId, outcome }: Assignment): string | undefined {
  const order = `order ${shortId(orderId)}`;
  switch (outcome) {
    case 'delivered':
      return `You delivered ${order}.`;
    case 'declined':
      return `You declined ${order}.`;
    case 'went_offline':
      return `Going offline gave ${order} back.`;
    default:
      return undefined;
  }
}

export function NoJob({ standing, available, recentJobs: [last] }: Rider): ReactNode {
  const ending = last && ofLastJob(last);
  const isDelivered = last?.outcome === 'delivered';
  return (
    <>
      {ending && (
        <p className={isDelivered ? 'note good' : 'note'} role="status">
          <span>{ending}</span> <small className="line-detail">{last.endedAt && dateTime(last.endedAt)}</small>
        </p>
      )}
      {isDelivered && (
        <NextStep by="operator">
          You and the store are paid by the nightly run, or by one that an operator starts.
        </NextStep>
      )}
      {standing === 'active' && (
        <Empty>
          {available ? 'No job yet. One appears here by itself.' : 'You get no jobs while you are offline.'}
        </Empty>
      )}
      {standing === 'active' && !available && <NextStep>You go online.</NextStep>}
      {available && !isDelivered && (
        <NextStep by="store">A store accepts an order. It needs a rider 15 minutes before it is ready.</NextStep>
      )}
    </>
  );
}
