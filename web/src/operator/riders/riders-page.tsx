import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { apiUrl, usePaged, type RiderRow } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { PagedTable, type Column } from '../../ui/index.ts';
import { useFilters } from '../address/address.ts';
import { DirectoryHead } from '../directory/directory-head.tsx';
import { IdField } from '../directory/id-field.tsx';
import { create } from '../directory/create.ts';
import { StandingBadge } from '../directory/standing.tsx';
import { RiderLink, riderPath } from '../links.tsx';
import { Balances } from './balances.tsx';
import { RiderWork } from './rider-work.tsx';

const VIEWS = {
  'All riders': {},
  Active: { standing: 'active' },
  Suspended: { standing: 'suspended' },
  Balances: { report: 'balances' },
};

const COLUMNS: Column<RiderRow>[] = [
  { title: 'Rider', cell: ({ id }) => <RiderLink id={id} /> },
  { title: 'Now', cell: (rider) => <RiderWork {...rider} /> },
  { title: 'Standing', cell: ({ standing }) => <StandingBadge standing={standing} /> },
];

function NewRider(): ReactNode {
  const [, navigate] = useLocation();
  async function save(field: (name: string) => string): Promise<void> {
    await create(apiUrl('/api/riders/{id}/standing', { id: field('id') }), { standing: 'active' });
    navigate(riderPath(field('id')));
  }
  return (
    <Confirm label="New rider" question="New rider" submit="Create rider" kind="primary" action={save}>
      <p>They start active and offline. Set their payout account on their page.</p>
      <IdField label="Rider ID" hint="The subject of their token. It cannot be changed." />
    </Confirm>
  );
}

function RiderList({ standing, search }: { standing?: string; search?: string }): ReactNode {
  const list = usePaged(apiUrl('/api/riders', { standing: standing as RiderRow['standing'], search }), {
    everyMs: 5000,
  });
  const empty = standing || search ? 'No rider matches.' : 'There is no rider yet.';
  return <PagedTable label="Riders" list={list} columns={COLUMNS} keyOf={({ id }) => id} empty={empty} />;
}

export function RidersPage(): ReactNode {
  const [filters, setFilters] = useFilters(['search', 'standing', 'report']);
  return (
    <>
      <DirectoryHead
        title="Riders"
        hint="Rider ID"
        create={<NewRider />}
        views={VIEWS}
        filters={filters}
        onFilter={setFilters}
      />
      {filters.report ? <Balances /> : <RiderList {...filters} />}
    </>
  );
}
