import './rider.css';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Route, Switch } from 'wouter';
import { apiUrl, useOptional, type Rider } from '../api/index.ts';
import { Loaded, shortId, Tabs } from '../ui/index.ts';
import { Availability } from './availability.tsx';
import { Earnings } from './earnings.tsx';
import { Job } from './job.tsx';
import { LostJobs } from './lost-jobs.tsx';
import { NoJob } from './no-job.tsx';

function Work({ id, query }: { id: string; query: UseQueryResult<Rider | null> }): ReactNode {
  return (
    <div className="rider stack narrow">
      <Loaded query={query}>
        {(known) => {
          // A rider exists from the first time that they go online.
          const rider: Rider = { id, standing: 'active', available: false, orderId: null, recentJobs: [], ...known };
          const { orderId, recentJobs } = rider;
          return (
            <>
              <Availability rider={rider} />
              <LostJobs orderId={orderId} recentJobs={recentJobs} />
              {orderId ? <Job key={orderId} orderId={orderId} hasWarning={query.isError} /> : <NoJob {...rider} />}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

export function RiderApp({ id }: { id: string }): ReactNode {
  const query = useOptional(apiUrl('/api/riders/{id}', { id }), { everyMs: 1000 });
  const orderId = query.data?.orderId;
  return (
    <>
      <Tabs label="Rider" tabs={{ '/job': 'Job', '/earnings': 'Earnings' }} />
      <Switch>
        <Route path="/earnings">
          {orderId && (
            <p className="note warn job-waits" role="status">
              You have a job: <Link href="/job">order {shortId(orderId)}</Link>.
            </p>
          )}
          <Earnings id={id} />
        </Route>
        <Route>
          <Work id={id} query={query} />
        </Route>
      </Switch>
    </>
  );
}
