import type { ReactNode } from 'react';
import { api, apiUrl, type RiderRow } from '../../api/index.ts';
import { ChangeStanding, StandingBadge } from '../directory/standing.tsx';
import { Facts } from '../facts.tsx';
import { RiderWork } from './rider-work.tsx';

export function RiderSummary({ rider }: { rider: RiderRow }): ReactNode {
  const { id, standing } = rider;
  const change = (to: RiderRow['standing']) => (): Promise<unknown> =>
    api.put(apiUrl('/api/riders/{id}/standing', { id }), { standing: to });
  return (
    <div className="card stack">
      <Facts of={{ Standing: <StandingBadge standing={standing} />, Now: <RiderWork {...rider} /> }} />
      <div className="row">
        {standing === 'active' ? (
          <ChangeStanding verb="Suspend" name={id} action={change('suspended')}>
            They go offline and get no new job. They finish one that they have, unless you assign it to another rider,
            and are still paid.
          </ChangeStanding>
        ) : (
          <ChangeStanding verb="Reinstate" name={id} action={change('active')}>
            They can go online and get jobs again.
          </ChangeStanding>
        )}
      </div>
    </div>
  );
}
