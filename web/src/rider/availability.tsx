import { useEffect, type ReactNode } from 'react';
import { api, apiUrl, type Rider } from '../api/index.ts';
import { Confirm } from '../ui/confirm.tsx';
import { ActionButton, Badge, shortId } from '../ui/index.ts';
import { jobMarks } from './job-marks.ts';

/** The timeouts after which the rider has been online again, and which so no longer explain being offline. */
const overcome = jobMarks('tiffin.overcome-timeouts');

function WhyOffline({ available, recentJobs: [last] }: Rider): ReactNode {
  const isOvercome = overcome.use();
  const timeout = last?.outcome === 'timed_out' && !isOvercome(last) ? last : undefined;
  useEffect(() => {
    if (timeout && available) overcome.add(timeout);
  }, [timeout, available]);
  if (!timeout || available) return null;
  return (
    <p className="note warn" role="status">
      You were taken offline because you did not pick up order {shortId(timeout.orderId)} in time. Go online when you
      can ride again.
    </p>
  );
}

function Switch({ id, available, orderId }: Rider): ReactNode {
  const change = (): Promise<unknown> => api.put(apiUrl('/api/riders/{id}', { id }), { available: !available });
  if (available && orderId) {
    return (
      <Confirm steady label="Go offline" question="Go offline?" submit="Yes, go offline" action={change}>
        <p>If you have not picked your order up, it goes to another rider. If you have, it stays yours.</p>
      </Confirm>
    );
  }
  return (
    <ActionButton steady kind={available ? undefined : 'primary'} action={change}>
      {available ? 'Go offline' : 'Go online'}
    </ActionButton>
  );
}

function Suspended({ orderId }: Rider): ReactNode {
  return (
    <>
      <div>
        <h1>Deliveries</h1>
        <Badge state="suspended" tone="bad" />
      </div>
      <p className="note bad" role="status">
        An operator has suspended you. You cannot go online or get new jobs until they reinstate you.{' '}
        {orderId && 'Please finish the job that you have. '}What you have earned is still paid.
      </p>
    </>
  );
}

export function Availability({ rider }: { rider: Rider }): ReactNode {
  if (rider.standing === 'suspended') return <Suspended {...rider} />;
  return (
    <>
      <div className="row spread">
        <div>
          <h1>Deliveries</h1>
          <Badge state={rider.available ? 'online' : 'offline'} />
        </div>
        <Switch {...rider} />
      </div>
      <WhyOffline {...rider} />
    </>
  );
}
