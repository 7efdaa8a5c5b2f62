import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { apiUrl, useApi, usePaged, type Store } from '../../api/index.ts';
import { Badge, PagedTable, type Column } from '../../ui/index.ts';
import { useFilters } from '../address/address.ts';
import { DirectoryHead } from '../directory/directory-head.tsx';
import { StandingBadge } from '../directory/standing.tsx';
import { StoreLink } from '../links.tsx';
import { NewStore } from './new-store.tsx';
import { ApproveStore } from './store-standing.tsx';
import { TopStores } from './top-stores.tsx';

const VIEWS = {
  'All stores': {},
  'Waiting for approval': { standing: 'pending' },
  Active: { standing: 'active' },
  Suspended: { standing: 'suspended' },
  'Top by payout': { report: 'payouts' },
};

const COLUMNS: Column<Store>[] = [
  {
    title: 'Store',
    cell: ({ id, name }) => (
      <>
        <StoreLink id={id} name={name} />
        <small className="line words">{id}</small>
      </>
    ),
  },
  { title: 'Address', cell: ({ address }) => <span className="words">{address}</span> },
  { title: 'Now', cell: ({ openNow }) => <Badge state={openNow ? 'open' : 'closed'} /> },
  {
    title: 'Standing',
    cell: (store) => (
      <>
        <StandingBadge standing={store.standing} /> {store.standing === 'pending' && <ApproveStore store={store} />}
      </>
    ),
  },
];

function StoreList({ standing, search }: { standing?: string; search?: string }): ReactNode {
  const list = usePaged(apiUrl('/api/stores', { standing: standing as Store['standing'], search }), { everyMs: 5000 });
  const empty = standing || search ? 'No store matches.' : 'There is no store yet.';
  return <PagedTable label="Stores" list={list} columns={COLUMNS} keyOf={({ id }) => id} empty={empty} />;
}

function WaitingNote(): ReactNode {
  const { data } = useApi(apiUrl('/api/stores', { standing: 'pending' }), { everyMs: 5000 });
  const count = data?.items.length;
  if (!count) return null;
  return (
    <p className="note warn">
      <Link href="/stores?standing=pending">
        {data.next && 'More than '}
        {count === 1 ? '1 store waits' : `${count} stores wait`} for approval.
      </Link>
    </p>
  );
}

export function StoresPage(): ReactNode {
  const [filters, setFilters] = useFilters(['search', 'standing', 'report', 'month']);
  return (
    <>
      <DirectoryHead
        title="Stores"
        hint="Name or ID"
        create={<NewStore />}
        views={VIEWS}
        filters={filters}
        onFilter={setFilters}
      />
      {filters.standing !== 'pending' && <WaitingNote />}
      {filters.report ? (
        <TopStores month={filters.month} onMonth={(month) => setFilters({ ...filters, month })} />
      ) : (
        <StoreList {...filters} />
      )}
    </>
  );
}
