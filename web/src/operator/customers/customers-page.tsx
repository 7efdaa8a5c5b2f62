import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { apiUrl, usePaged, type Consumer, type ParametersOf } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { PagedTable, type Column } from '../../ui/index.ts';
import { useFilters } from '../address/address.ts';
import { DirectoryHead } from '../directory/directory-head.tsx';
import { IdField } from '../directory/id-field.tsx';
import { create } from '../directory/create.ts';
import { StandingBadge } from '../directory/standing.tsx';
import { CustomerLink, customerPath } from '../links.tsx';
import { CustomerFields, customerIn } from './customer-fields.tsx';

const VIEWS = { 'All customers': {}, Active: { canOrder: 'true' }, Suspended: { canOrder: 'false' } };

const COLUMNS: Column<Consumer>[] = [
  {
    title: 'Customer',
    cell: ({ id, name }) => (
      <>
        <CustomerLink id={id} name={name} />
        <small className="line words">{id}</small>
      </>
    ),
  },
  { title: 'E-mail', cell: ({ email }) => <span className="words">{email ?? '–'}</span> },
  { title: 'Points', numeric: true, cell: ({ points }) => points.toLocaleString() },
  { title: 'Standing', cell: ({ canOrder }) => <StandingBadge standing={canOrder ? 'active' : 'suspended'} /> },
];

function NewCustomer(): ReactNode {
  const [, navigate] = useLocation();
  async function save(field: (name: string) => string): Promise<void> {
    await create(apiUrl('/api/consumers/{id}', { id: field('id') }), customerIn(field));
    navigate(customerPath(field('id')));
  }
  return (
    <Confirm label="New customer" question="New customer" submit="Create customer" kind="primary" action={save}>
      <IdField label="Customer ID" hint="The subject of their token. It cannot be changed." />
      <CustomerFields />
    </Confirm>
  );
}

export function CustomersPage(): ReactNode {
  const [filters, setFilters] = useFilters(['search', 'canOrder']);
  // A search may read every consumer, so it is not repeated.
  const list = usePaged(apiUrl('/api/consumers', filters as ParametersOf<'/api/consumers'>), {
    everyMs: filters.search ? false : 10_000,
  });
  const empty = Object.keys(filters).length > 0 ? 'No customer matches.' : 'There is no customer yet.';
  return (
    <>
      <DirectoryHead
        title="Customers"
        hint="Name, e-mail or ID"
        create={<NewCustomer />}
        views={VIEWS}
        filters={filters}
        onFilter={setFilters}
      />
      <PagedTable label="Customers" list={list} columns={COLUMNS} keyOf={({ id }) => id} empty={empty} />
    </>
  );
}
