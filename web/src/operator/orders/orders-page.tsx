import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { apiUrl, useApi, usePaged, type ParametersOf } from '../../api/index.ts';
import { ErrorNote, Loaded, ShowMore } from '../../ui/index.ts';
import { useFilters } from '../address/address.ts';
import { useChangesAfter } from '../changes/changes.ts';
import { AsOf, Staleness } from '../changes/freshness.tsx';
import { OrderSearch } from '../order-search.tsx';
import { ORDER_FILTERS, OrderFilters } from './order-filters.tsx';
import { OrderTable } from './order-table.tsx';

const MAX_CUSTOMERS = 50;

export function OrdersPage(): ReactNode {
  const [filters, setFilters] = useFilters(ORDER_FILTERS);
  const { search = '' } = filters;
  // No message carries a name, so only the consumer service can say who is meant.
  const customers = useApi(apiUrl('/api/consumers', { search, limit: MAX_CUSTOMERS }), {
    everyMs: false,
    enabled: search !== '',
  });
  const names = new Map(customers.data?.items.map(({ id, name }) => [id, name]));
  // The API refuses a value that it does not know, and names it.
  const query = filters as ParametersOf<'/api/backoffice/orders'>;
  const list = usePaged(apiUrl('/api/backoffice/orders', { ...query, searchConsumers: [...names.keys()].join(' ') }));
  // The first page is read first, so the others are at least as fresh.
  const changes = useChangesAfter(list.firstPage?.asOf);
  const none = Object.keys(filters).length > 0 ? 'No order matches.' : 'No order has been placed yet.';
  return (
    <>
      <div className="row spread">
        <div className="row title">
          <h1>Orders</h1>
          <AsOf answer={list.firstPage} />
        </div>
        <OrderSearch value={search} onSearch={(text) => setFilters({ ...filters, search: text })} />
      </div>
      <OrderFilters filters={filters} onFilter={setFilters} />
      <Staleness answer={list.firstPage} changes={changes} />
      <ErrorNote error={customers.error}>
        Customers’ names were not searched.{' '}
        <button type="button" className="link" onClick={() => void customers.refetch()}>
          Search them again
        </button>
      </ErrorNote>
      {customers.data?.next && (
        <p className="note warn">
          Only the first {MAX_CUSTOMERS} customers who match were searched. Type more, or{' '}
          <Link href={`/customers?${new URLSearchParams({ search }).toString()}`}>find the customer</Link>.
        </p>
      )}
      <Loaded query={list} empty={customers.isLoading ? 'Searching customers’ names…' : none}>
        {(rows) => <OrderTable rows={rows} changes={changes} names={names} />}
      </Loaded>
      <ShowMore list={list} />
    </>
  );
}
