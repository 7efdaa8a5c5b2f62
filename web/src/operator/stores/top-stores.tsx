import type { ReactNode } from 'react';
import { apiUrl, useApi, type TopStore } from '../../api/index.ts';
import { Field, Loaded, money, Table, type Column } from '../../ui/index.ts';
import { useChangesAfter } from '../changes/changes.ts';
import { AsOf, Staleness } from '../changes/freshness.tsx';
import { StoreLink } from '../links.tsx';

const percent = new Intl.NumberFormat(undefined, { style: 'percent', minimumFractionDigits: 1 });

const COLUMNS: Column<TopStore>[] = [
  { title: 'Store', cell: ({ storeId, storeName }) => <StoreLink id={storeId} name={storeName} /> },
  { title: 'Paid out', numeric: true, cell: ({ payout }) => money(payout) },
  { title: 'Orders', numeric: true, cell: ({ orders }) => orders.toLocaleString() },
  { title: 'Canceled', numeric: true, cell: ({ canceled }) => canceled.toLocaleString() },
  {
    title: 'Cancellation rate',
    numeric: true,
    cell: ({ cancellationRate }) => (cancellationRate === null ? '–' : percent.format(cancellationRate)),
  },
];

export function TopStores({ month, onMonth }: { month?: string; onMonth: (month: string) => void }): ReactNode {
  const query = useApi(apiUrl('/api/backoffice/top-stores', { month, limit: 20 }), { everyMs: 5000 });
  const changes = useChangesAfter(query.data?.asOf);
  return (
    <>
      <div className="row fields">
        <Field
          label="Month"
          type="month"
          value={month ?? query.data?.month ?? ''}
          onChange={({ target }) => onMonth(target.value)}
        />
        <AsOf answer={query.data} />
      </div>
      <Staleness answer={query.data} changes={changes} />
      <Loaded query={{ ...query, data: query.data?.items }} empty="No store has been paid in this month.">
        {(rows) => <Table label="Top stores" columns={COLUMNS} rows={rows} keyOf={({ storeId }) => storeId} />}
      </Loaded>
    </>
  );
}
