import { useState, type ReactNode } from 'react';
import { api, apiUrl, useOptional, type ParametersOf, type RiderRow } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Button, Loaded, type Column } from '../../ui/index.ts';
import { useFilters } from '../address/address.ts';
import { StandingBadge } from '../directory/standing.tsx';
import { RiderLink } from '../links.tsx';
import { RiderWork } from '../riders/rider-work.tsx';
import { LiveList, type Paging } from './live-list.tsx';

function Standing(rider: RiderRow): ReactNode {
  return (
    <>
      <RiderWork {...rider} /> {rider.standing === 'suspended' && <StandingBadge standing={rider.standing} />}
    </>
  );
}

function TakeOffline({ id }: { id: string }): ReactNode {
  return (
    <Confirm
      label="Take offline"
      question={`Take ${id} offline?`}
      submit="Yes, take them offline"
      action={() => api.put(apiUrl('/api/riders/{id}', { id }), { available: false })}
    >
      <p>
        They get no job until they go online again. They lose a job that they have not picked up, and keep one that they
        have.
      </p>
    </Confirm>
  );
}

const actions = ({ id, available }: RiderRow): ReactNode => available && <TakeOffline id={id} />;

function FoundRider({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const rider = useOptional(apiUrl('/api/riders/{id}', { id }));
  return (
    <Dialog title={`Rider ${id}`} onClose={onClose}>
      <Loaded query={rider}>{(found) => <p>{found ? <Standing {...found} /> : 'No rider has this ID.'}</p>}</Loaded>
      <div className="row">
        <Button onClick={onClose}>Close</Button>
        {rider.data && actions(rider.data)}
      </div>
    </Dialog>
  );
}

function FindRider(): ReactNode {
  const [id, setId] = useState('');
  return (
    <>
      <form className="row" action={(data) => setId((data.get('id') as string).trim())}>
        <input name="id" aria-label="ID of the rider to find" placeholder="Rider ID" required size={14} />
        <Button type="submit">Find</Button>
      </form>
      {id && <FoundRider id={id} onClose={() => setId('')} />}
    </>
  );
}

const VIEWS: Record<string, ParametersOf<'/api/riders'>> = {
  Online: { available: 'true' },
  Free: { available: 'true', busy: 'false' },
  Busy: { busy: 'true' },
  Offline: { available: 'false' },
};

const COLUMNS: Column<RiderRow>[] = [
  {
    title: 'Rider',
    cell: (rider) => (
      <>
        <span className="line">
          <RiderLink id={rider.id} />
        </span>
        <Standing {...rider} />
      </>
    ),
  },
];

export function Riders(): ReactNode {
  const [{ riders }, setFilters] = useFilters(['riders']);
  const view = Object.keys(VIEWS).find((name) => name === riders) ?? 'Online';
  return (
    <LiveList
      title="Riders"
      owner="delivery"
      urlOf={(page: Paging) => apiUrl('/api/riders', { ...VIEWS[view], ...page })}
      empty={`No rider is ${view.toLowerCase()}.`}
      keyOf={({ id }) => id}
      columns={COLUMNS}
      actions={actions}
    >
      <div className="row views" role="group" aria-label="Riders to show">
        {Object.keys(VIEWS).map((name) => (
          <Button key={name} aria-pressed={name === view} onClick={() => setFilters({ riders: name })}>
            {name}
          </Button>
        ))}
      </div>
      <FindRider />
    </LiveList>
  );
}
